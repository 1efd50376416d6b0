package dev.polyview.engine.hcrf;

import static dev.polyview.engine.hcrf.ArrayMath.addScaled;
import static dev.polyview.engine.hcrf.ArrayMath.dot;
import static dev.polyview.engine.hcrf.ArrayMath.multiply;
import static dev.polyview.engine.hcrf.ArrayMath.norm;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.hcrf.Objective.Point;
import java.util.ArrayList;
import java.util.List;

/** Limited-memory BFGS (Liu and Nocedal, 1989). */
final class Lbfgs {
    private static final int MAX_HISTORY_SIZE = 10;

    /**
     * The convergence threshold on {@code |gradient| / max(1, |weights|)}, slightly above single-precision rounding
     * error.
     */
    private static final double GRADIENT_TOLERANCE = 1e-5;

    /** The vectors {@code s} and {@code y} of one iteration; {@code curvature} is their dot product. */
    @SuppressWarnings("ArrayRecordComponent")
    private record CorrectionPair(float[] weightChange, float[] gradientChange, double curvature) {}

    /** The most recent correction pairs, newest first. */
    private final List<CorrectionPair> history = new ArrayList<>();

    private Lbfgs() {}

    /**
     * Updates {@code weights} in place until the gradient meets the tolerance, the line search fails along the steepest
     * descent direction, or {@code maxIterations} is reached. Any other line search failure clears the history.
     */
    static void minimize(Objective objective, float[] weights, int maxIterations, TaskContext context) {
        Lbfgs optimizer = new Lbfgs();
        Point point = objective.evaluate(weights);
        int iterationCount = 0;
        for (;
                iterationCount < maxIterations
                        && norm(point.gradient()) > GRADIENT_TOLERANCE * Math.max(1, norm(point.weights()));
                iterationCount++) {
            Point next = WolfeSearch.findStep(optimizer.computeDirection(point.gradient()), point, objective);
            if (next != null) {
                optimizer.addCorrectionPair(point, next);
                point = next;
            } else if (optimizer.history.isEmpty()) {
                break;
            } else {
                optimizer.history.clear();
            }
            context.reportProgress(1.0 / maxIterations);
        }
        System.arraycopy(point.weights(), 0, weights, 0, weights.length);
        context.reportProgress(iterationCount == maxIterations ? 0 : 1 - (double) iterationCount / maxIterations);
    }

    /**
     * Returns the search direction by the two-loop recursion, or the unit negative gradient if the history is empty.
     */
    private float[] computeDirection(float[] gradient) {
        if (history.isEmpty()) {
            return multiply(-1 / norm(gradient), gradient);
        }
        float[] direction = multiply(-1, gradient);
        double[] alphas = new double[history.size()];
        for (int i = 0; i < history.size(); i++) {
            CorrectionPair pair = history.get(i);
            alphas[i] = dot(pair.weightChange, direction) / pair.curvature;
            direction = addScaled(direction, -alphas[i], pair.gradientChange);
        }
        CorrectionPair latest = history.getFirst();
        direction = multiply(latest.curvature / dot(latest.gradientChange, latest.gradientChange), direction);
        for (int i = history.size() - 1; i >= 0; i--) {
            CorrectionPair pair = history.get(i);
            direction = addScaled(
                    direction, alphas[i] - dot(pair.gradientChange, direction) / pair.curvature, pair.weightChange);
        }
        return direction;
    }

    private void addCorrectionPair(Point previous, Point current) {
        float[] weightChange = addScaled(current.weights(), -1, previous.weights());
        float[] gradientChange = addScaled(current.gradient(), -1, previous.gradient());
        double curvature = dot(weightChange, gradientChange);
        // The Wolfe conditions imply positive curvature, but rounding the weights to floats can violate it.
        if (curvature > 0) {
            history.addFirst(new CorrectionPair(weightChange, gradientChange, curvature));
        }
        if (history.size() > MAX_HISTORY_SIZE) {
            history.removeLast();
        }
    }
}
