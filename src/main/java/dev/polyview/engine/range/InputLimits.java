package dev.polyview.engine.range;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceDescriptors;
import dev.polyview.engine.descriptor.SequenceDescriptors.ViewDescriptors;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.math.Quantile;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The limits outside which a model's prediction is unknown.
 *
 * @param minFrameCount a sequence with fewer frames, at the schema's frame rate, is too short
 * @param viewRanges a range for each table view that has columns other than a skeleton's
 */
public record InputLimits(
        @JsonProperty("minFrameCount") int minFrameCount,
        @JsonProperty("viewRanges") List<ViewRange> viewRanges) {
    /** Accepts every input. */
    public static final InputLimits NONE = new InputLimits(0, List.of());

    // The minimum frame count is this fraction of this quantile of the frame counts of the shortest label.
    private static final double MIN_LENGTH_FRACTION = 1.0 / 3;
    private static final double LENGTH_QUANTILE = 0.05;

    /** A training sequence. */
    public record Example(String actor, String label, SequenceDescriptors descriptors) {}

    public static InputLimits fit(InputSchema schema, List<Example> examples) {
        Collection<List<Example>> examplesByLabel = examples.stream()
                .collect(Collectors.groupingBy(Example::label, TreeMap::new, Collectors.toList()))
                .values();
        double shortFrameCount = examplesByLabel.stream()
                .mapToDouble(labelExamples -> Quantile.of(
                        labelExamples.stream().mapToDouble(example -> example.descriptors.frameCount()),
                        LENGTH_QUANTILE))
                .min()
                .orElse(0);
        return new InputLimits(
                (int) Math.ceil(MIN_LENGTH_FRACTION * shortFrameCount),
                IntStream.range(0, schema.views().size())
                        .filter(viewIndex ->
                                schema.views().get(viewIndex).featureSchema().kind() == ViewKind.TABLE)
                        .boxed()
                        .flatMap(viewIndex ->
                                ViewRangeTrainer.fit(viewIndex, schema.views().get(viewIndex), examplesByLabel)
                                        .stream())
                        .toList());
    }

    /** Returns the mismatches of each view that is out of range, by view index. */
    public Map<Integer, List<RangeMismatch>> findMismatches(SequenceDescriptors sequence, InputSchema schema) {
        Map<Integer, List<RangeMismatch>> mismatchesByView = new TreeMap<>();
        for (ViewRange range : viewRanges) {
            ViewDescriptors view = sequence.descriptorsByView().get(range.viewIndex());
            if (view != null) {
                mismatchesByView.put(
                        range.viewIndex(),
                        range.findMismatches(view.features(), schema.views().get(range.viewIndex())));
            }
        }
        mismatchesByView.values().removeIf(List::isEmpty);
        return mismatchesByView;
    }
}
