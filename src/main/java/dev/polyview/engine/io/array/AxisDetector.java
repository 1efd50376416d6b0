package dev.polyview.engine.io.array;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.MessageText;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Heuristics that classify an array as a video or a table, and identify its time and colour axes. */
public final class AxisDetector {
    private static final int MIN_IMAGE_SIDE_PIXELS = 32;
    private static final int MAX_COLOR_CHANNELS = 4;

    /** Aspect ratios (longer side / shorter side) of common cameras. */
    private static final double[] CAMERA_ASPECT_RATIOS = {
        1, 4 / 3.0, 16 / 9.0, 3 / 2.0, 5 / 4.0, 11 / 9.0, 512 / 424.0, 848 / 480.0
    };

    private static final double ASPECT_RATIO_TOLERANCE = 0.003;

    /** An axis is clearly smoother than another if its roughness is below this fraction of the other's. */
    private static final double MAX_ROUGHNESS_RATIO = 0.5;

    /** A shorter axis is more likely to index a point's coordinates than time. */
    private static final int MIN_TIME_AXIS_LENGTH = 5;

    /** The largest row count for which a matrix can be detected as having one channel in each row. */
    private static final int MAX_CHANNEL_ROWS = 12;

    private AxisDetector() {}

    /** Returns whether the shape fits a video: axes for time, height and width, and optionally a colour axis. */
    public static boolean isVideo(LazyArray array) {
        int[] lengths =
                Arrays.stream(getNonColorAxes(array)).map(array::getAxisLength).toArray();
        int minLength = Arrays.stream(lengths).min().orElse(0);
        if (lengths.length != 3 || minLength <= MAX_COLOR_CHANNELS) {
            return false;
        }
        // The aspect ratio test excludes the conventional time axis (last in MATLAB, first in NumPy), so that the frame
        // count does not decide whether a recording of many joints is a table.
        return minLength >= MIN_IMAGE_SIDE_PIXELS
                || (hasCameraAspectRatio(lengths[0], lengths[1]) && array.fromMatlab())
                || (hasCameraAspectRatio(lengths[1], lengths[2]) && !array.fromMatlab());
    }

    /** Returns the first axis of a four-dimensional array that is short enough to hold colour channels, or -1. */
    public static int findColorAxis(LazyArray array) {
        return IntStream.range(0, array.axisCount())
                .filter(axis -> array.axisCount() == 4 && array.getAxisLength(axis) <= MAX_COLOR_CHANNELS)
                .findFirst()
                .orElse(-1);
    }

    /**
     * Returns the indices of the time, row and column axes, in that order. If {@code timeAxis} is null, time is the
     * first or the last non-colour axis, whichever leaves images with a camera's aspect ratio. If both or neither do,
     * time is the last axis for MATLAB and the first for NumPy.
     */
    public static int[] detectVideoAxes(LazyArray array, @Nullable String timeAxis) {
        int[] axes = getNonColorAxes(array);
        boolean canTimeBeFirst = hasCameraAspectRatio(array.getAxisLength(axes[1]), array.getAxisLength(axes[2]));
        boolean canTimeBeLast = hasCameraAspectRatio(array.getAxisLength(axes[0]), array.getAxisLength(axes[1]));
        boolean isTimeLast = canTimeBeFirst == canTimeBeLast ? array.fromMatlab() : canTimeBeLast;
        int timeAxisIndex = timeAxis != null ? parseTimeAxis(array, timeAxis) : axes[isTimeLast ? 2 : 0];
        if (timeAxisIndex == findColorAxis(array)) {
            throw new BadInputException(
                    "axis %d of shape %s is the colour axis, so it cannot be the time axis",
                    timeAxisIndex + 1, array.shape());
        }
        return IntStream.concat(IntStream.of(timeAxisIndex), Arrays.stream(axes).filter(axis -> axis != timeAxisIndex))
                .toArray();
    }

    /**
     * Returns the index of a table's time axis. If {@code timeAxis} is null, the axis is inferred from smoothness:
     * values differ much less between consecutive frames than between adjacent joints or channels.
     *
     * @param values the array's elements in storage order
     * @throws BadInputException if the time axis is ambiguous
     */
    public static int detectTableTimeAxis(LazyArray array, @Nullable String timeAxis, double[] values) {
        if (timeAxis != null) {
            return parseTimeAxis(array, timeAxis);
        }
        if (array.axisCount() == 2) {
            return isChannelsByFrames(array, values) ? 1 : 0;
        }
        List<Integer> candidates = IntStream.range(0, array.axisCount())
                .filter(axis -> array.getAxisLength(axis) >= MIN_TIME_AXIS_LENGTH)
                .boxed()
                .toList();
        if (candidates.size() <= 1) {
            return candidates.isEmpty() ? 0 : candidates.getFirst();
        }
        double[] roughness = new double[array.axisCount()];
        candidates.forEach(axis -> roughness[axis] = computeRoughness(array, axis, values));
        List<Integer> axesByRoughness = candidates.stream()
                .sorted(Comparator.comparingDouble(axis -> roughness[axis]))
                .toList();
        int smoothestAxis = axesByRoughness.getFirst();
        int conventionalAxis = array.fromMatlab() ? candidates.getLast() : candidates.getFirst();
        if (roughness[smoothestAxis] < MAX_ROUGHNESS_RATIO * roughness[axesByRoughness.get(1)]
                && (smoothestAxis == conventionalAxis || isLongestAxis(array, smoothestAxis))) {
            return smoothestAxis;
        }
        if (isLongestAxis(array, conventionalAxis)
                && roughness[smoothestAxis] >= MAX_ROUGHNESS_RATIO * roughness[conventionalAxis]) {
            return conventionalAxis;
        }
        throw new BadInputException(
                "the time axis of the array with shape %s is ambiguous; append #time=first, #time=last or #time=N"
                        + " to the file name, where N is the 1-based axis number",
                array.shape());
    }

    /**
     * Returns whether a matrix is laid out as channels by frames. This applies to a MATLAB row vector, and to a matrix
     * with a few long rows that is clearly smoother along its rows than along its columns.
     */
    private static boolean isChannelsByFrames(LazyArray array, double[] values) {
        return array.getAxisLength(0) == 1
                ? array.fromMatlab()
                : array.getAxisLength(0) <= MAX_CHANNEL_ROWS
                        && array.getAxisLength(1) > 2 * MAX_CHANNEL_ROWS
                        && computeRoughness(array, 1, values)
                                < MAX_ROUGHNESS_RATIO * computeRoughness(array, 0, values);
    }

    private static boolean isLongestAxis(LazyArray array, int axis) {
        return array.shape().get(axis).equals(Collections.max(array.shape()));
    }

    /** Returns the mean absolute difference between adjacent elements along {@code axis}, skipping NaN and infinity. */
    private static double computeRoughness(LazyArray array, int axis, double[] values) {
        int stride = array.getStride(axis);
        int length = array.getAxisLength(axis);
        double sum = 0;
        long differenceCount = 0;
        for (int offset = stride; offset < values.length; offset++) {
            double difference = Math.abs(values[offset] - values[offset - stride]);
            if (offset / stride % length > 0 && Double.isFinite(difference)) {
                sum += difference;
                differenceCount++;
            }
        }
        return sum / (double) Math.max(1, differenceCount);
    }

    /** Converts "first", "last" or a 1-based axis number to a 0-based axis index. */
    private static int parseTimeAxis(LazyArray array, String timeAxis) {
        String option = timeAxis.toLowerCase(Locale.ROOT);
        int axisNumber = option.equals("first")
                ? 1
                : option.equals("last") ? array.axisCount() : option.matches("\\d") ? Integer.parseInt(option) : 0;
        if (axisNumber < 1 || axisNumber > array.axisCount()) {
            throw new BadInputException(
                    "#time must be first, last or an axis number from 1 to %d, but is %s",
                    array.axisCount(), MessageText.quote(timeAxis));
        }
        return axisNumber - 1;
    }

    private static int[] getNonColorAxes(LazyArray array) {
        return IntStream.range(0, array.axisCount())
                .filter(axis -> axis != findColorAxis(array))
                .toArray();
    }

    private static boolean hasCameraAspectRatio(int firstSide, int secondSide) {
        double aspectRatio = (double) Math.max(firstSide, secondSide) / Math.min(firstSide, secondSide);
        return Math.min(firstSide, secondSide) >= MIN_IMAGE_SIDE_PIXELS
                && Arrays.stream(CAMERA_ASPECT_RATIOS)
                        .anyMatch(cameraRatio -> Math.abs(aspectRatio / cameraRatio - 1) < ASPECT_RATIO_TOLERANCE);
    }
}
