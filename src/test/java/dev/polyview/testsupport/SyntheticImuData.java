package dev.polyview.testsupport;

import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Generates an accelerometer in g, with gravity along x, and a gyroscope in degrees per second. */
public final class SyntheticImuData {
    public static final String REST_LABEL = "rest";
    public static final List<String> LABELS = List.of("circle", "push", "swipe", REST_LABEL);

    private SyntheticImuData() {}

    /** Returns frames of six columns. The movement of {@link #REST_LABEL} is 50 times smaller. */
    public static double[][] generateFrames(Gesture gesture, String view) {
        double[][] acceleration = gesture.generateFrames(view);
        double[][] rotation = gesture.generateFrames(view + " gyroscope");
        double amplitude = (gesture.label().equals(REST_LABEL) ? 0.02 : 1)
                * new Random(gesture.name().hashCode()).nextDouble(0.8, 1.2);
        double[][] frames = new double[acceleration.length][6];
        for (int frame = 0; frame < frames.length; frame++) {
            for (int axis = 0; axis < 3; axis++) {
                frames[frame][axis] = (axis == 0 ? 1 : 0) + 0.3 * amplitude * acceleration[frame][axis];
                frames[frame][3 + axis] = 100 * amplitude * rotation[frame][axis];
            }
        }
        return frames;
    }

    /** Multiplies the leading columns by {@code factors}. */
    public static double[][] scaleColumns(double[][] frames, double... factors) {
        return Arrays.stream(frames)
                .map(frame -> IntStream.range(0, frame.length)
                        .mapToDouble(column -> frame[column] * (column < factors.length ? factors[column] : 1))
                        .toArray())
                .toArray(double[][]::new);
    }
}
