package dev.polyview.engine.hcrf;

/** A differentiable function of the weights that {@link Lbfgs} minimises. */
interface Objective {
    /** Returns the value and gradient. The result references {@code weights} and a newly allocated gradient array. */
    Point evaluate(float[] weights);

    @SuppressWarnings("ArrayRecordComponent")
    record Point(float[] weights, double value, float[] gradient) {}
}
