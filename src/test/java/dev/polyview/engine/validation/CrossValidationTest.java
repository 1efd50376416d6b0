package dev.polyview.engine.validation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.continuous.Segmenter;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.ModelFile;
import dev.polyview.engine.recognition.ModelTrainer;
import dev.polyview.engine.recognition.Preset;
import dev.polyview.engine.recognition.Projection;
import dev.polyview.engine.recognition.Recipe;
import dev.polyview.engine.recognition.Recognizer;
import dev.polyview.engine.recognition.Sequence;
import dev.polyview.engine.recognition.TrainingSet;
import dev.polyview.testsupport.MatrixFixtures;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.json.JsonMapper;

class CrossValidationTest {
    private static final CrossValidation.Scheduler LOCAL_SCHEDULER =
            (foldCount, foldTask, context) -> context.map(foldCount, foldTask);
    private static final TaskContext CONTEXT = TaskContext.of(new ParallelExecutor(2));

    private final List<Gesture> gestures = SyntheticSensorData.of(4, 3);
    private final List<Sequence> sequences =
            gestures.stream().map(Gesture::toSequence).toList();
    private final Random random = new Random(1);

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "CCA", "KCCA"})
    void classifiesSyntheticGesturesAndReportsEverySequence(Preset preset) {
        EvaluationMetrics metrics = evaluate(preset, sequences);

        assertThat(metrics.accuracy()).isGreaterThan(0.95);
        assertThat(metrics.actorScores())
                .extracting(ActorScore::actor)
                .containsExactly("actor-1", "actor-2", "actor-3", "actor-4");
        assertThat(metrics.predictions())
                .extracting(SequenceResult::sequence)
                .containsExactlyInAnyOrderElementsOf(
                        sequences.stream().map(Sequence::name).toList());
    }

    @ParameterizedTest
    @EnumSource
    void trainedModelDoesNotDependOnTestActorData(Preset preset) {
        Recipe recipe = SyntheticSensorData.createRecipe(preset, SyntheticSensorData.VIEWS);
        List<Sequence> sequencesWithAlteredTestActor = gestures.stream()
                .map(gesture -> gesture.actor() != 2
                        ? gesture.toSequence()
                        : new Sequence(
                                gesture.name(),
                                gesture.actorName(),
                                "other",
                                Map.of(
                                        "ankle",
                                        SyntheticSensorData.toClip(generateNoise(90, 1e6)),
                                        "wrist",
                                        SyntheticSensorData.toClip(generateNoise(11, 1e-3)))))
                .toList();
        List<Sequence> trainingSequences = sequences.stream()
                .filter(sequence -> !sequence.actor().equals("actor-2"))
                .toList();

        byte[] expectedModelBytes = ModelFile.write(fit(new TrainingSet(trainingSequences), recipe));

        for (List<Sequence> allSequences : List.of(sequences, sequencesWithAlteredTestActor)) {
            TrainingSet dataset = new TrainingSet(allSequences);
            dataset.precomputePartitions(recipe, CONTEXT);
            assertThat(ModelFile.write(fit(dataset.withoutActor("actor-2"), recipe)))
                    .isEqualTo(expectedModelBytes);
        }
        Recognizer recognizer = new Recognizer(ModelFile.read(expectedModelBytes, Model.class, 1 << 30));
        assertThat(evaluate(preset, sequences).predictions().stream()
                        .filter(result -> result.actor().equals("actor-2")))
                .hasSize(9)
                .allSatisfy(result -> assertThat(result.probability())
                        .isEqualTo(
                                recognizer
                                        .predict(
                                                findSequenceByName(result.sequence())
                                                        .clips(),
                                                CONTEXT)
                                        .probability(),
                                within(1e-6)));
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "CCA", "KCCA"})
    void randomLabelsGiveChanceAccuracy(Preset preset) {
        List<Sequence> shuffled = SyntheticSensorData.of(4, 20).stream()
                .map(Gesture::toSequence)
                .map(sequence -> new Sequence(
                        sequence.name(),
                        sequence.actor(),
                        SyntheticSensorData.LABELS.get(random.nextInt(3)),
                        sequence.clips()))
                .toList();

        // The tolerance is three standard deviations of the chance accuracy on 240 sequences.
        assertThat(evaluate(preset, shuffled).accuracy()).isCloseTo(1.0 / 3, within(0.092));
    }

    @ParameterizedTest
    @EnumSource
    void metricsDoNotDependOnThreadCountOrInputOrder(Preset preset) {
        CrossValidation crossValidation = new CrossValidation(
                SyntheticSensorData.createRecipe(preset, SyntheticSensorData.VIEWS.reversed()),
                Protocol.LEAVE_ONE_ACTOR_OUT,
                0,
                1,
                Set.copyOf(SyntheticSensorData.VIEWS));
        List<Sequence> shuffled = new ArrayList<>(sequences);
        Collections.shuffle(shuffled, random);

        EvaluationMetrics singleThreadMetrics = crossValidation.run(
                new TrainingSet(shuffled),
                /* timelineTester= */ null,
                LOCAL_SCHEDULER,
                TaskContext.of(new ParallelExecutor(1)));

        assertThat(singleThreadMetrics)
                .isEqualTo(evaluate(preset, sequences))
                .isEqualTo(crossValidation.run(
                        new TrainingSet(sequences),
                        /* timelineTester= */ null,
                        LOCAL_SCHEDULER,
                        TaskContext.of(new ParallelExecutor(5))));
    }

    @Test
    void timelineFoldsOfAnotherWorkerGiveTheSameMetrics() {
        List<Sequence> fewSequences =
                SyntheticSensorData.of(3, 1).stream().map(Gesture::toSequence).toList();
        CrossValidation crossValidation = new CrossValidation(
                SyntheticSensorData.createRecipe(Preset.DEFAULT, SyntheticSensorData.VIEWS),
                Protocol.LEAVE_ONE_ACTOR_OUT,
                0,
                1,
                Set.copyOf(SyntheticSensorData.VIEWS));
        TimelineTester tester = new TimelineTester(Segmenter::findSegments);
        IntFunction<FoldResult> remoteFolds =
                crossValidation.prepareFolds(new TrainingSet(fewSequences), tester, CONTEXT);
        CrossValidation.Scheduler remoteScheduler = (foldCount, _, context) -> context.map(
                foldCount,
                foldIndex -> JsonMapper.shared()
                        .readValue(
                                JsonMapper.shared().writeValueAsString(remoteFolds.apply(foldIndex)),
                                FoldResult.class));

        EvaluationMetrics metrics =
                crossValidation.run(new TrainingSet(fewSequences), tester, remoteScheduler, CONTEXT);

        assertThat(metrics.recordings()).hasSize(9);
        assertThat(metrics)
                .isEqualTo(crossValidation.run(new TrainingSet(fewSequences), tester, LOCAL_SCHEDULER, CONTEXT));
    }

    @Test
    void labelMissingFromTrainingSetCountsAsErrorWithWarning() {
        List<Sequence> allSequences = new ArrayList<>(sequences);
        allSequences.add(new Gesture(3, "salute", 1).toSequence());

        EvaluationMetrics metrics = evaluate(Preset.CCA, allSequences);

        assertThat(metrics.labelScores())
                .filteredOn(score -> score.label().equals("salute"))
                .singleElement()
                .returns(0.0, ConfusionMatrix.LabelScore::recall);
        assertThat(metrics.accuracy()).isBetween(0.9, 36.0 / 37);
        assertThat(metrics.warnings()).singleElement().asString().contains("'actor-3'", "'salute'", "errors");
    }

    @Test
    void rejectsDatasetWithSingleActorOrSingleLabel() {
        assertThatThrownBy(() -> evaluate(Preset.CCA, sequences.subList(0, 9)))
                .hasMessageContainingAll("two actors", "actor-1");
        assertThatThrownBy(() -> evaluate(
                        Preset.CCA,
                        sequences.stream()
                                .filter(sequence -> sequence.label().equals("push"))
                                .toList()))
                .hasMessageContainingAll("two labels", "push");
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "CCA", "KCCA"})
    void classifiesWithSingleView(Preset preset) {
        assertThat(computeAccuracy(
                        preset,
                        gesture -> Map.of("wrist", SyntheticSensorData.toClip(gesture.generateFrames("wrist")))))
                .isGreaterThan(0.95);
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "CCA", "KCCA"})
    void toleratesMissingViewsAndDifferentFrameRates(Preset preset) {
        double accuracy = computeAccuracy(preset, gesture -> {
            Map<String, Clip> clips = new HashMap<>(Map.of(
                    "ankle",
                    SyntheticSensorData.toClip(gesture.generateFrames("ankle", 101)),
                    "wrist",
                    SyntheticSensorData.toClip(gesture.generateFrames("wrist"))));
            if (gesture.repetition() < 3) {
                clips.remove(SyntheticSensorData.VIEWS.get(gesture.repetition() - 1));
            }
            return clips;
        });

        assertThat(accuracy).isGreaterThan(0.9);
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "CCA", "KCCA"})
    void constantColumnsDuplicateColumnsAndConstantViewDoNotChangeAccuracy(Preset preset) {
        double accuracy = computeAccuracy(preset, gesture -> {
            SimpleMatrix wrist = new SimpleMatrix(gesture.generateFrames("wrist"));
            return Map.of(
                    "ankle", SyntheticSensorData.toClip(gesture.generateFrames("ankle")),
                    "wrist",
                            SyntheticSensorData.toClip(wrist.concatColumns(
                                            wrist.getColumn(0), SimpleMatrix.filled(wrist.getNumRows(), 1, 9.81))
                                    .toArray2()),
                    "constant", SyntheticSensorData.toClip(new double[wrist.getNumRows()][3]));
        });

        assertThat(accuracy).isEqualTo(evaluate(preset, sequences).accuracy());
    }

    @Test
    void missingValuesAreNotTreatedAsZeros() {
        double accuracy = computeAccuracy(
                Preset.CCA,
                gesture -> gesture.toSequence(frames -> {
                            for (double[] frame : frames) {
                                Arrays.setAll(
                                        frame, column -> random.nextInt(5) == 0 ? Double.NaN : 1000 + frame[column]);
                            }
                            return frames;
                        })
                        .clips());

        assertThat(accuracy).isGreaterThan(0.95);
    }

    @Test
    void reportedProgressSumsToOne() {
        DoubleAdder progress = new DoubleAdder();

        new CrossValidation(
                        SyntheticSensorData.createRecipe(Preset.CCA, SyntheticSensorData.VIEWS),
                        Protocol.LEAVE_ONE_ACTOR_OUT,
                        0,
                        2,
                        Set.of("wrist"))
                .run(
                        new TrainingSet(sequences),
                        /* timelineTester= */ null,
                        LOCAL_SCHEDULER,
                        new TaskContext(new ParallelExecutor(2), progress::add));

        assertThat(progress.sum()).isCloseTo(1, within(1e-9));
    }

    private double computeAccuracy(Preset preset, Function<Gesture, Map<String, Clip>> clipFactory) {
        return evaluate(
                        preset,
                        gestures.stream()
                                .map(gesture -> gesture.withClips(clipFactory.apply(gesture)))
                                .toList())
                .accuracy();
    }

    private static EvaluationMetrics evaluate(Preset preset, List<Sequence> sequences) {
        Set<String> views = sequences.stream()
                .flatMap(sequence -> sequence.clips().keySet().stream())
                .collect(Collectors.toSet());
        return new CrossValidation(
                        SyntheticSensorData.createRecipe(preset, views), Protocol.LEAVE_ONE_ACTOR_OUT, 0, 1, views)
                .run(new TrainingSet(sequences), /* timelineTester= */ null, LOCAL_SCHEDULER, CONTEXT);
    }

    private static Model fit(TrainingSet trainingSet, Recipe recipe) {
        return ModelTrainer.trainRestarts(
                        trainingSet, Projection.fit(trainingSet, recipe, 0, CONTEXT), recipe, 0, 1, CONTEXT)
                .getFirst();
    }

    private Sequence findSequenceByName(String name) {
        return sequences.stream()
                .filter(sequence -> sequence.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    private double[][] generateNoise(int frameCount, double standardDeviation) {
        return MatrixFixtures.toSimpleMatrix(MatrixFixtures.sampleGaussian(
                        frameCount, SyntheticSensorData.COLUMN_COUNT, standardDeviation, random))
                .toArray2();
    }
}
