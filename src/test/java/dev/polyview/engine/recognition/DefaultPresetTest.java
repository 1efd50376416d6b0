package dev.polyview.engine.recognition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.FeatureExtractor;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.VideoFixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DefaultPresetTest {
    private static final TaskContext CONTEXT = TaskContext.of(new ParallelExecutor(2));
    private static final List<String> VIEWS = List.of("ankle", "hip", "knee", "wrist");
    private static final Recognizer RECOGNIZER = train(SyntheticSensorData.of(5, 4).stream()
            .map(gesture -> gesture.withClips(createClips(gesture)))
            .toList());
    private static final List<Gesture> UNSEEN_GESTURES = SyntheticSensorData.of(7, 2).stream()
            .filter(gesture -> gesture.actor() > 5)
            .toList();

    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(strings = {"stuck", "noisy", "half dead", "another action"})
    void faultyViewGetsTheLowestWeightAndDoesNotChangeTheLabel(String fault) {
        for (Gesture gesture : UNSEEN_GESTURES) {
            double[][] frames = gesture.generateFrames("hip");
            switch (fault) {
                case "stuck" -> Arrays.fill(frames, frames[0]);
                case "noisy" ->
                    Arrays.setAll(
                            frames,
                            _ -> random.doubles(SyntheticSensorData.COLUMN_COUNT, -5, 5)
                                    .toArray());
                case "half dead" -> Arrays.stream(frames).forEach(frame -> Arrays.fill(frame, 0, 2, 0));
                default ->
                    frames = new Gesture(gesture.actor(), gesture.label().equals("push") ? "swipe" : "push", 1)
                            .generateFrames("hip");
            }
            Map<String, Clip> clips = createClips(gesture);
            clips.put("hip", SyntheticSensorData.toClip(frames));

            Prediction prediction = classify(RECOGNIZER, clips);

            assertThat(prediction.label()).isEqualTo(gesture.label());
            assertThat(prediction.viewWeights().get("hip"))
                    .isEqualTo(Collections.min(prediction.viewWeights().values()))
                    .isLessThan(0.15);
        }
    }

    @Test
    void onlyNovelActionsAreUnknown() {
        assertThat(SyntheticSensorData.of(2, 1, List.of("salute", "kick", "bow")))
                .allMatch(gesture -> classify(RECOGNIZER, createClips(gesture)).unknown());
        assertThat(UNSEEN_GESTURES)
                .noneMatch(gesture -> classify(RECOGNIZER, createClips(gesture)).unknown());
    }

    @Test
    void hcrfDistinguishesLabelsThatDifferOnlyInPhaseBetweenViews() {
        Recognizer recognizer = train(SyntheticSensorData.of(4, 10, List.of("together", "opposed")).stream()
                .map(gesture -> gesture.withClips(createOscillatingSequence(gesture)))
                .toList());

        assertThat(SyntheticSensorData.of(1, 20, List.of("together", "opposed")))
                .filteredOn(gesture -> classify(recognizer, createOscillatingSequence(gesture))
                        .label()
                        .equals(gesture.label()))
                .hasSizeGreaterThanOrEqualTo(36);
        assertThat(recognizer.model().hcrfWeight())
                .isGreaterThan(4 * RECOGNIZER.model().hcrfWeight());
    }

    @Test
    void trainsOnASingleActor() {
        Recognizer recognizer = train(SyntheticSensorData.of(1, 1).stream()
                .map(gesture -> gesture.withClips(createClips(gesture)))
                .toList());

        assertThat(UNSEEN_GESTURES)
                .allMatch(gesture ->
                        classify(recognizer, createClips(gesture)).label().equals(gesture.label()));
    }

    @Test
    void distinguishesMirroredLabelsDespiteAnUninformativeSensor(@TempDir Path directory) throws IOException {
        List<Sequence> sequences = new ArrayList<>();
        for (Gesture gesture :
                SyntheticSensorData.of(4, 1, List.of("left wave", "right wave", "left point", "right point"))) {
            Gesture eitherHand = new Gesture(gesture.actor(), gesture.label().split(" ", 2)[1], 1);
            sequences.add(gesture.withClips(Map.of(
                    "front",
                    renderSequence(gesture, 1, directory),
                    "back",
                    renderSequence(gesture, -1, directory),
                    "hip",
                    SyntheticSensorData.toClip(eitherHand.generateFrames("hip")))));
        }

        Recognizer recognizer = train(sequences.subList(0, 12));

        assertThat(sequences.subList(12, 16))
                .allMatch(sequence ->
                        classify(recognizer, sequence.clips()).label().equals(sequence.label()))
                .allMatch(sequence -> classify(
                                recognizer, Map.of("back", sequence.clips().get("back")))
                        .label()
                        .equals(sequence.label()));
    }

    /** Renders a hand next to a body, from the front or from behind. */
    private Clip renderSequence(Gesture gesture, int facing, Path directory) throws IOException {
        int side = gesture.label().startsWith("left") ? facing : -facing;
        boolean waves = gesture.label().endsWith("wave");
        double frequency = random.nextDouble(5, 8);
        double height = random.nextDouble(0.3, 0.4);
        VideoFixtures.IntensityFunction scene = (x, y, seconds) -> {
            double swing = 0.12 * Math.sin(frequency * seconds);
            double fromHand =
                    Math.hypot(x - 0.5 - side * (0.28 + (waves ? 0 : swing)), y - height - (waves ? swing : 0));
            return Math.abs(x - 0.5) < 0.1 ? 200 : Math.max(60, 220 - 1500 * fromHand);
        };
        Path video = VideoFixtures.writeVideo(directory.resolve("clip.mkv"), "ffv1", scene, _ -> {});
        return Clip.ofRecording(FeatureExtractor.extract(
                VideoFixtures.toMediaFile(video), PersonAnnotations.NONE, TaskContext.of(new ParallelExecutor(1))));
    }

    private Map<String, Clip> createOscillatingSequence(Gesture gesture) {
        double start = random.nextDouble(2 * Math.PI);
        return Map.of(
                "left",
                createOscillation(start),
                "right",
                createOscillation(start + (gesture.label().equals("opposed") ? Math.PI : 0)));
    }

    private Clip createOscillation(double start) {
        return SyntheticSensorData.toClip(IntStream.range(0, 60)
                .mapToObj(frame -> new double[] {Math.sin(start + frame / 4.0) + 0.1 * random.nextGaussian()})
                .toArray(double[][]::new));
    }

    private static Map<String, Clip> createClips(Gesture gesture) {
        return VIEWS.stream()
                .collect(Collectors.toMap(
                        view -> view,
                        view -> SyntheticSensorData.toClip(gesture.generateFrames(view)),
                        (first, _) -> first,
                        HashMap::new));
    }

    /** Round-trips through the model file, as the service does. */
    private static Recognizer train(List<Sequence> sequences) {
        Map<String, ViewKind> kinds = new HashMap<>();
        sequences
                .getFirst()
                .clips()
                .forEach((view, clip) ->
                        kinds.put(view, clip.features().featureSchema().kind()));
        Recipe recipe = Preset.DEFAULT.createRecipe(kinds);
        TrainingSet training = new TrainingSet(sequences);
        Model model = ModelTrainer.trainRestarts(
                        training, Projection.fit(training, recipe, 0, CONTEXT), recipe, 0, 1, CONTEXT)
                .getFirst();
        return new Recognizer(ModelFile.read(ModelFile.write(model), Model.class, 1 << 30));
    }

    private static Prediction classify(Recognizer recognizer, Map<String, Clip> clips) {
        return recognizer.predict(clips, CONTEXT);
    }
}
