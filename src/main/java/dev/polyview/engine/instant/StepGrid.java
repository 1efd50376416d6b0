package dev.polyview.engine.instant;

import dev.polyview.engine.descriptor.InputSchema;

/**
 * Divides time into steps, each of which is one instant.
 *
 * @param stepSeconds in the schema's seconds
 */
public record StepGrid(double stepSeconds) {
    /** The step of all but fast actions and slow sensors. */
    private static final double DEFAULT_STEP_SECONDS = 0.2;

    private static final int MIN_STEPS_PER_ACTION = 12;

    /** Returns a step of a whole number of frames, given the lowest median duration of any label. */
    public static StepGrid select(InputSchema schema, double shortestActionSeconds) {
        double maxSeconds = Math.min(DEFAULT_STEP_SECONDS, shortestActionSeconds / MIN_STEPS_PER_ACTION);
        return new StepGrid(Math.max(1, Math.floor(maxSeconds * schema.frameRate() + 1e-6)) / schema.frameRate());
    }

    boolean matches(InputSchema schema) {
        double frameCount = stepSeconds * schema.frameRate();
        return Math.round(frameCount) >= 1 && (Math.round(frameCount) == 1 || stepSeconds < 2 * DEFAULT_STEP_SECONDS);
    }

    /** Returns the rate to which the view is resampled, which gives each step a frame. */
    double getFrameRate(InputSchema.View view) {
        return Math.max(view.frameRate(), 1 / stepSeconds);
    }

    /** Returns the frame rate that the filters assume, which lengthens their time constants with a long step. */
    double getFilterRate(InputSchema.View view) {
        return getFrameRate(view) * Math.max(1, stepSeconds / DEFAULT_STEP_SECONDS);
    }
}
