package dev.polyview.engine.tracking;

import dev.polyview.engine.io.video.Rect;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/**
 * Converts the subject's boxes to a steady crop window, in scene coordinates. A window that followed each box would move
 * with every limb. This one stays fixed while the subject stays in place, and follows the smoothed path otherwise. It is
 * 3:4 around an upright body, and widens for one that lies or reaches out.
 */
final class CropWindowSmoother {
    /** Observations up to this time before and after a frame contribute to its window. */
    static final double RADIUS_SECONDS = 2;

    private static final double POSITION_RADIUS_SECONDS = 0.6;

    // These four are fractions of the body's height.
    private static final double WINDOW_HEIGHT = 1.25;
    private static final double BOTTOM_MARGIN = 0.05;

    /** The window does not move until it is this far from its target. */
    private static final double DEAD_BAND = 0.06;

    /** From this speed, in body heights per second, there is no dead band, which would delay the window. */
    private static final double WALKING_SPEED = 0.3;

    /** The window follows only the slow trend while the subject is within this distance of it. */
    private static final double MAX_SWAY = 0.15;

    private static final double MIN_ASPECT_RATIO = 3 / 4.0;
    private static final double MAX_ASPECT_RATIO = 2;

    /**
     * The subject in one frame.
     *
     * @param centerX the centre of the trunk, which an extended arm does not shift
     * @param size a measure of the subject's distance from the camera, in the unit of the box
     */
    record Observation(double seconds, Rect box, double centerX, double size) {}

    private double centerX = Double.NaN;
    private double bottom = Double.NaN;
    private double height = Double.NaN;
    private double width = Double.NaN;

    /** Returns the window of the next frame, at {@code seconds}. There must be at least one observation. */
    Rect computeNextWindow(List<Observation> observations, double seconds) {
        LocalRegression slow = createRegression(observations, seconds, RADIUS_SECONDS);
        LocalRegression fast = createRegression(observations, seconds, POSITION_RADIUS_SECONDS);
        double size = fitSize(observations, seconds);
        double bodyHeight = size
                * slow.computeUpperValue(
                        index -> observations.get(index).box.height() / observations.get(index).size, 0.5);
        double bodyWidth = size
                * slow.computeUpperValue(
                        index -> computeSymmetricWidth(observations.get(index)) / observations.get(index).size, 1);
        double extent = Math.max(bodyHeight, bodyWidth / MAX_ASPECT_RATIO);
        IntToDoubleFunction centersX = index -> observations.get(index).centerX;
        double deadBand = DEAD_BAND * Math.max(0, extent - Math.abs(slow.fitSlope(centersX)) / WALKING_SPEED);
        height = follow(height, extent, deadBand);
        width = follow(width, bodyWidth, 2 * deadBand);
        centerX = follow(centerX, fitPath(slow, fast, centersX, extent), deadBand);
        bottom = follow(
                bottom, fitPath(slow, fast, index -> observations.get(index).box.bottom(), extent), deadBand);
        return Rect.fromBottomCenter(
                centerX,
                bottom + BOTTOM_MARGIN * height,
                Math.max(MIN_ASPECT_RATIO * WINDOW_HEIGHT * height, width),
                WINDOW_HEIGHT * height);
    }

    /** Returns the smoothed {@link Observation#size} at {@code seconds}. */
    static double fitSize(List<Observation> observations, double seconds) {
        double[] logSizes = observations.stream()
                .mapToDouble(observation -> StrictMath.log(observation.size))
                .toArray();
        return StrictMath.exp(
                createRegression(observations, seconds, RADIUS_SECONDS).fit(index -> logSizes[index]));
    }

    private static LocalRegression createRegression(
            List<Observation> observations, double seconds, double radiusSeconds) {
        return new LocalRegression(
                observations.stream()
                        .mapToDouble(observation -> observation.seconds - seconds)
                        .toArray(),
                radiusSeconds);
    }

    private static double computeSymmetricWidth(Observation observation) {
        return observation.box.width() + 2 * Math.abs(observation.box.centerX() - observation.centerX);
    }

    private static double fitPath(
            LocalRegression slow, LocalRegression fast, IntToDoubleFunction positions, double extent) {
        double position = fast.fit(positions);
        return Math.clamp(slow.fit(positions), position - MAX_SWAY * extent, position + MAX_SWAY * extent);
    }

    private static double follow(double current, double target, double deadBand) {
        return Double.isNaN(current) ? target : Math.clamp(current, target - deadBand, target + deadBand);
    }
}
