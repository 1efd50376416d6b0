package dev.polyview.engine.repetition;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.MotionGrid;
import dev.polyview.engine.descriptor.SequenceResampler.ViewFrames;
import dev.polyview.engine.descriptor.VideoTerm;
import dev.polyview.engine.geometry.AxisGroup;
import dev.polyview.engine.io.ViewKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/**
 * Centred channels of one view that share a unit: a three-axis sensor, a skeleton, any other column of a table, or the
 * flow or the edges of a motion grid. Channels keep their sign, so a movement and its reverse differ.
 *
 * @param firstIndex the frame of the sequence at which the channels start
 * @param channels each channel's value in each frame
 * @param variance the sum of the channels' variances
 * @param noiseVariance the part of {@code variance} that is white noise, estimated from second differences
 */
record ChannelGroup(int firstIndex, List<float[]> channels, double variance, double noiseVariance) {
    /** Returns the groups of a view. Those of a video start with the flow around the subject, or in the whole frame without one. */
    static List<ChannelGroup> splitView(InputSchema.View view, ViewFrames frames) {
        FMatrixRMaj values = frames.offsets();
        List<ChannelGroup> groups = new ArrayList<>();
        for (VideoTerm grid : listGrids(view)) {
            int startRow = grid == VideoTerm.BOX ? frames.subjectStartRow() : 0;
            int endRow = grid == VideoTerm.BOX ? frames.subjectEndRow() : values.numRows;
            for (FMatrixRMaj pooled : MotionGrid.poolBlocks(values, grid.getStoredEnd() - MotionGrid.FEATURE_COUNT)) {
                List<Integer> columns =
                        IntStream.range(0, pooled.numCols).boxed().toList();
                groups.add(extract(pooled, startRow, endRow, columns, frames.firstIndex()));
            }
        }
        for (List<Integer> columns : groupColumns(view)) {
            groups.add(extract(values, 0, values.numRows, columns, frames.firstIndex()));
        }
        return groups;
    }

    static int countGroups(InputSchema.View view) {
        return 2 * listGrids(view).size() + groupColumns(view).size();
    }

    /** A view with landmarks stores both grids, in which its cycles are more regular than in the landmarks. */
    static List<VideoTerm> listGrids(InputSchema.View view) {
        return view.videoTerms().contains(VideoTerm.LANDMARKS)
                ? List.of(VideoTerm.BOX, VideoTerm.FRAME)
                : view.videoTerms();
    }

    /** Returns the columns of each group of a view that has no motion grid. */
    private static List<List<Integer>> groupColumns(InputSchema.View view) {
        if (!listGrids(view).isEmpty()) {
            return List.of();
        }
        int[] groupKeys = new int[view.usedFeatureCount()];
        Arrays.setAll(groupKeys, column -> view.featureSchema().kind() == ViewKind.VIDEO ? 0 : column);
        for (AxisGroup group : view.axisGroups()) {
            int key =
                    group.kind() == AxisGroup.Kind.POINT ? -1 : group.columns().getFirst();
            group.columns().forEach(column -> groupKeys[column] = key);
        }
        return List.copyOf(IntStream.range(0, groupKeys.length)
                .boxed()
                .collect(groupingBy(column -> groupKeys[column], TreeMap::new, toList()))
                .values());
    }

    private static ChannelGroup extract(
            FMatrixRMaj values, int startRow, int endRow, List<Integer> columns, int firstIndex) {
        int frameCount = endRow - startRow;
        float[][] channels = new float[columns.size()][frameCount];
        double sumOfSquares = 0;
        double sumOfSquaredDifferences = 0;
        for (int index = 0; index < channels.length; index++) {
            float[] channel = channels[index];
            int column = columns.get(index);
            double sum = 0;
            for (int frame = 0; frame < frameCount; frame++) {
                channel[frame] = values.unsafe_get(startRow + frame, column);
                sum += channel[frame];
            }
            float mean = (float) (sum / frameCount);
            for (int frame = 0; frame < frameCount; frame++) {
                channel[frame] -= mean;
                double difference = frame < 2 ? 0 : channel[frame] - 2.0 * channel[frame - 1] + channel[frame - 2];
                sumOfSquares += (double) channel[frame] * channel[frame];
                sumOfSquaredDifferences += difference * difference;
            }
        }
        // A second difference of white noise has 6 times its variance.
        return new ChannelGroup(
                firstIndex + startRow,
                List.of(channels),
                Double.isFinite(sumOfSquares) ? sumOfSquares / frameCount : 0,
                sumOfSquaredDifferences / 6 / frameCount);
    }
}
