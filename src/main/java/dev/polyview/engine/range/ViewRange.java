package dev.polyview.engine.range;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.descriptor.FeatureMatrix;
import dev.polyview.engine.descriptor.InputSchema;
import java.util.ArrayList;
import java.util.List;
import org.ejml.data.FMatrixRMaj;

/**
 * The range of one table view's training clips.
 *
 * @param references the {@link ChannelStatistics} of a sample of the training clips, sorted by intensity
 */
public record ViewRange(
        @JsonProperty("viewIndex") int viewIndex,
        @JsonProperty("channels") List<Channel> channels,
        @JsonProperty("references") FMatrixRMaj references) {

    /** Returns at most one mismatch for each channel. */
    List<RangeMismatch> findMismatches(FeatureMatrix clip, InputSchema.View view) {
        FMatrixRMaj statistics = ChannelStatistics.compute(
                List.of(clip), channels.stream().map(Channel::columns).toList());
        ReferenceClips.Comparison comparison = new ReferenceClips(
                        references, channels.stream().map(Channel::role).toList())
                .compareClip(statistics, 0, _ -> true);
        List<RangeMismatch> mismatches = new ArrayList<>();
        for (int index = 0; index < channels.size(); index++) {
            Channel channel = channels.get(index);
            double degrees = comparison.computeDegrees(index);
            if (comparison.computeLogExcess(index) > channel.maxLogExcess()) {
                mismatches.add(new RangeMismatch.Magnitude(
                        listColumnNames(channel, view), comparison.computeMagnitudeRatio(index)));
            } else if (degrees > channel.maxDegrees()) {
                mismatches.add(new RangeMismatch.Direction(listColumnNames(channel, view), degrees));
            }
        }
        return mismatches;
    }

    /** Returns whether the indices and shapes are consistent with {@code schema}. */
    public boolean matchesSchema(InputSchema schema) {
        return viewIndex >= 0
                && viewIndex < schema.views().size()
                && references.numCols == ChannelStatistics.COUNT * channels.size()
                && channels.stream()
                        .allMatch(channel -> channel.columns().size() <= 3
                                && channel.columns().stream()
                                        .allMatch(column -> column >= 0
                                                && column
                                                        < schema.views()
                                                                .get(viewIndex)
                                                                .usedFeatureCount()));
    }

    private static List<String> listColumnNames(Channel channel, InputSchema.View view) {
        return channel.columns().stream().map(view.listUsedColumnNames()::get).toList();
    }
}
