package dev.polyview.engine.repetition;

import static java.util.stream.Collectors.toMap;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.recognition.Preset;
import dev.polyview.engine.repetition.RepetitionModel.Example;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link RepetitionModel} with the default schema of its training clips. */
record RepetitionCounter(InputSchema schema, RepetitionModel model) {
    static RepetitionCounter fit(List<Example> examples, int labelCount) {
        InputSchema schema = InputSchema.fit(
                examples.stream().map(Example::clips).toList(),
                Preset.DEFAULT
                        .createRecipe(examples.getFirst().clips().entrySet().stream()
                                .collect(toMap(
                                        Map.Entry::getKey,
                                        view -> view.getValue()
                                                .features()
                                                .featureSchema()
                                                .kind())))
                        .descriptors(),
                Map.of(),
                /* hasViewClassifiers= */ true);
        return new RepetitionCounter(
                schema, RepetitionModel.fit(schema, examples, labelCount, TaskContext.of(new ParallelExecutor(1))));
    }

    @Nullable
    List<Double> findRepetitions(int labelIndex, Map<String, Clip> clips) {
        return model.findRepetitions(schema, labelIndex, clips);
    }
}
