package dev.polyview.engine.instant;

import dev.polyview.engine.descriptor.MotionGrid;
import dev.polyview.engine.descriptor.VideoTerm;
import dev.polyview.engine.math.ElementwiseKernel;
import io.jhdf.api.Group;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The channels of each {@link VideoTerm}. A grid's flow is smoothed, its edges lose their recent mean, and both are
 * divided by their recent norm. The landmarks pass through a {@link FilterBank}.
 */
final class VideoChannels implements FrameChannels {
    private static final int HALF_GRID = MotionGrid.FEATURE_COUNT / 2;
    private static final double FLOW_SECONDS = 0.06;
    private static final double BACKGROUND_SECONDS = 1;
    private static final double NORM_SECONDS = 0.5;
    private static final float EDGE_WEIGHT = 0.4f;

    /** Added to a squared norm, so that rounding noise is not amplified. */
    private static final float MIN_SQUARED_NORM = 1e-4f;

    private static final List<Double> LANDMARK_BAND_SECONDS = List.of(0.1, 0.3);

    private record Grid(int offset, ExponentialAverage flow, ExponentialAverage background, ExponentialAverage norms) {}

    private final List<Grid> grids;
    private final @Nullable FilterBank landmarkFilters;

    /** The stored landmark features without their last, which is 1 if the pose is known. */
    private final float[] landmarks =
            new float[VideoTerm.LANDMARKS.getStoredEnd() - VideoTerm.FRAME.getStoredEnd() - 1];

    private final float[] cells = new float[HALF_GRID];
    private final float[] squaredNorms = new float[2];

    VideoChannels(List<VideoTerm> terms, double frameRate) {
        grids = terms.stream()
                .filter(term -> term != VideoTerm.LANDMARKS)
                .map(term -> new Grid(
                        term.getStoredEnd() - MotionGrid.FEATURE_COUNT,
                        new ExponentialAverage(HALF_GRID, FLOW_SECONDS * frameRate),
                        new ExponentialAverage(HALF_GRID, BACKGROUND_SECONDS * frameRate),
                        new ExponentialAverage(squaredNorms.length, NORM_SECONDS * frameRate)))
                .toList();
        landmarkFilters = terms.contains(VideoTerm.LANDMARKS)
                ? new FilterBank(landmarks.length, frameRate, LANDMARK_BAND_SECONDS, List.of())
                : null;
    }

    /** Converts a frame in place to the next frame of a video in which nothing moves. */
    static void removeFlow(List<VideoTerm> terms, double[] frame) {
        for (VideoTerm term : terms) {
            if (term != VideoTerm.LANDMARKS) {
                int offset = term.getStoredEnd() - MotionGrid.FEATURE_COUNT;
                Arrays.fill(frame, offset, offset + HALF_GRID, 0);
            }
        }
    }

    @Override
    public List<Group> groups() {
        return Stream.concat(
                        IntStream.range(0, grids.size())
                                .mapToObj(grid -> new Group(
                                        grid * MotionGrid.FEATURE_COUNT,
                                        MotionGrid.FEATURE_COUNT,
                                        /* isStandardized= */ false)),
                        Stream.ofNullable(landmarkFilters)
                                .map(filters -> new Group(
                                        grids.size() * MotionGrid.FEATURE_COUNT,
                                        filters.channelCount(),
                                        /* isStandardized= */ true)))
                .toList();
    }

    @Override
    public double computeChannels(double[] frame, float[] channels) {
        int offset = 0;
        double power = 0;
        for (Grid grid : grids) {
            float[] flow = grid.flow.update(copyValues(frame, grid.offset, cells));
            System.arraycopy(flow, 0, channels, offset, HALF_GRID);
            float[] background = grid.background.update(copyValues(frame, grid.offset + HALF_GRID, cells));
            FilterBank.subtract(cells, background, channels, offset + HALF_GRID);
            for (int half = 0; half < squaredNorms.length; half++) {
                squaredNorms[half] = ElementwiseKernel.sumSquares(channels, offset + half * HALF_GRID, HALF_GRID);
            }
            power += squaredNorms[0];
            float[] recentNorms = grid.norms.update(squaredNorms);
            for (int half = 0; half < squaredNorms.length; half++) {
                float scale = (half == 0 ? 1 : EDGE_WEIGHT) / (float) Math.sqrt(recentNorms[half] + MIN_SQUARED_NORM);
                for (int end = offset + HALF_GRID; offset < end; offset++) {
                    channels[offset] *= scale;
                }
            }
        }
        if (landmarkFilters != null) {
            // Resampling blends a known pose with an unknown one, which lowers the flag.
            if (frame[frame.length - 1] > 0.999) {
                copyValues(frame, VideoTerm.FRAME.getStoredEnd(), landmarks);
            }
            double landmarkPower = landmarkFilters.filter(landmarks, channels, offset);
            power = grids.isEmpty() ? landmarkPower : power;
        }
        return power;
    }

    private static float[] copyValues(double[] frame, int offset, float[] target) {
        for (int i = 0; i < target.length; i++) {
            target[i] = (float) frame[offset + i];
        }
        return target;
    }
}
