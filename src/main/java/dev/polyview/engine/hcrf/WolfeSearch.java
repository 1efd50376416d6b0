package dev.polyview.engine.hcrf;

import dev.polyview.engine.hcrf.Objective.Point;
import org.jspecify.annotations.Nullable;

/**
 * A line search for a step that satisfies the weak Wolfe conditions, by doubling and bisection. Near a minimum,
 * rounding error hides the decrease in value long before it affects the directional derivative, so the approximate
 * Wolfe conditions (Hager and Zhang, 2005), which test the derivative, are also accepted.
 */
final class WolfeSearch {
    private static final double SUFFICIENT_DECREASE_COEFFICIENT = 1e-4;
    private static final double CURVATURE_COEFFICIENT = 0.9;
    private static final double RELATIVE_VALUE_TOLERANCE = 1e-6;
    private static final int MAX_TRIALS = 30;

    private WolfeSearch() {}

    /**
     * Returns the point after an acceptable step from {@code start}, or null if {@code direction} is not a descent
     * direction or {@link #MAX_TRIALS} evaluations find no such step.
     */
    static @Nullable Point findStep(float[] direction, Point start, Objective objective) {
        double descentRate = -ArrayMath.dot(start.gradient(), direction);
        double valueTolerance = RELATIVE_VALUE_TOLERANCE * Math.max(1, Math.abs(start.value()));
        double lowerBound = 0;
        double upperBound = Double.POSITIVE_INFINITY;
        double stepLength = 1;
        for (int trial = 0; trial < MAX_TRIALS && descentRate > 0; trial++) {
            Point point = objective.evaluate(ArrayMath.addScaled(start.weights(), stepLength, direction));
            double decrease = start.value() - point.value();
            double slope = ArrayMath.dot(point.gradient(), direction);
            boolean hasSufficientDecrease = decrease >= SUFFICIENT_DECREASE_COEFFICIENT * stepLength * descentRate
                    || (decrease >= -valueTolerance && slope <= CURVATURE_COEFFICIENT * descentRate);
            if (!hasSufficientDecrease) {
                upperBound = stepLength;
            } else if (slope < -CURVATURE_COEFFICIENT * descentRate) {
                lowerBound = stepLength;
            } else {
                return point;
            }
            stepLength = Double.isInfinite(upperBound) ? 2 * stepLength : (lowerBound + upperBound) / 2;
        }
        return null;
    }
}
