package dev.polyview.engine.validation;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.Prediction;
import dev.polyview.engine.recognition.Projection;
import dev.polyview.engine.recognition.Recognizer;
import dev.polyview.engine.recognition.Sequence;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The test predictions of one fold's models. It is serialisable as JSON, so that another worker can compute it.
 *
 * @param trainingLabels the labels that occur in the fold's training set
 * @param componentCount the number of components of the fold's fusion
 * @param sequenceCount the number of sequences that were tested
 * @param results one result for each sequence and restart, ordered by sequence
 * @param recordings empty unless timelines were tested
 */
public record FoldResult(
        String name,
        @JsonProperty("taughtLabels") List<String> trainingLabels,
        @JsonProperty("components") int componentCount,
        List<String> warnings,
        int sequenceCount,
        List<SequenceResult> results,
        List<RecordingTimeline> recordings) {

    public FoldResult {
        // Stored folds of earlier releases lack the key.
        recordings = Objects.requireNonNullElse(recordings, List.of());
    }

    /**
     * Classifies each test sequence with each model, using only the views that are both in the projection and in
     * {@code testViews}. Sequences with no such view are skipped.
     *
     * @param models one model for each restart, all with the same projection
     * @param timelineTester if not null, also segments the sequences' recordings with the first model
     */
    static FoldResult testModels(
            TrainTestSplit split,
            List<Model> models,
            Set<String> testViews,
            @Nullable TimelineTester timelineTester,
            TaskContext context) {
        Projection projection = models.getFirst().projection();
        Set<String> usableViews = new HashSet<>(projection.schema().viewNames());
        usableViews.retainAll(testViews);
        List<Sequence> testSequences = split.testSequences().stream()
                .map(sequence -> sequence.withOnlyViews(usableViews))
                .filter(sequence -> !sequence.clips().isEmpty())
                .toList();
        List<Recognizer.EncodedSequence> encodedSequences = new Recognizer(models.getFirst())
                .encode(context.map(testSequences, projection::computeDescriptors), context);
        List<List<Prediction>> predictions =
                context.map(models, model -> new Recognizer(model).classify(encodedSequences));
        List<SequenceResult> results = IntStream.range(0, testSequences.size())
                .boxed()
                .flatMap(i -> IntStream.range(0, models.size())
                        .mapToObj(restartIndex -> SequenceResult.of(
                                testSequences.get(i),
                                restartIndex,
                                predictions.get(restartIndex).get(i))))
                .toList();
        return new FoldResult(
                split.name(),
                models.getFirst().labels(),
                projection.fusion().componentCount(),
                Stream.concat(
                                split.warnings().stream(),
                                models.stream().flatMap(model -> model.createWarnings().stream()))
                        .toList(),
                testSequences.size(),
                results,
                timelineTester == null
                        ? List.of()
                        : timelineTester.testModel(models.getFirst(), testSequences, context));
    }
}
