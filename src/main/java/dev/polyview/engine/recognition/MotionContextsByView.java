package dev.polyview.engine.recognition;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.DescriptorType;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.MotionContext;
import dev.polyview.engine.descriptor.SequenceDescriptors;
import dev.polyview.engine.fusion.ActorPartition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The learned {@link MotionContext} of each view that has the radial descriptor, by view index. */
public record MotionContextsByView(@JsonProperty("byView") SortedMap<Integer, MotionContext> byView) {
    static boolean areRequiredFor(InputSchema schema) {
        return !findRadialViews(schema).isEmpty();
    }

    static MotionContextsByView fit(InputSchema schema, List<SequenceDescriptors> training, TaskContext context) {
        SortedMap<Integer, MotionContext> byView = new TreeMap<>();
        for (int view : findRadialViews(schema)) {
            byView.put(view, MotionContext.fit(SequenceDescriptors.collectViewFeatures(training, view), context));
        }
        return new MotionContextsByView(byView);
    }

    /**
     * Returns the same partition if there are no motion contexts, so that its cached moments stay shared between
     * folds.
     */
    ActorPartition appendTo(InputSchema schema, ActorPartition partition) {
        return byView.isEmpty()
                ? partition
                : new ActorPartition(
                        schema,
                        partition.sequences().stream().map(this::appendTo).toList());
    }

    SequenceDescriptors appendTo(SequenceDescriptors sequence) {
        Map<Integer, SequenceDescriptors.ViewDescriptors> tracks = new HashMap<>(sequence.descriptorsByView());
        byView.forEach((view, motionContext) -> tracks.computeIfPresent(
                view,
                (_, track) -> new SequenceDescriptors.ViewDescriptors(
                        track.firstFrameIndex(), motionContext.appendTo(track.features()), null, track.person())));
        return new SequenceDescriptors(sequence.frameCount(), tracks);
    }

    private static List<Integer> findRadialViews(InputSchema schema) {
        return IntStream.range(0, schema.views().size())
                .filter(view -> schema.views().get(view).descriptorType() == DescriptorType.RADIAL)
                .boxed()
                .toList();
    }
}
