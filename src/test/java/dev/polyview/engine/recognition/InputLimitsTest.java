package dev.polyview.engine.recognition;

import static dev.polyview.testsupport.SyntheticImuData.generateFrames;
import static dev.polyview.testsupport.SyntheticImuData.scaleColumns;
import static dev.polyview.testsupport.SyntheticSensorData.toClip;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.range.InputLimits;
import dev.polyview.testsupport.SyntheticImuData;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InputLimitsTest {
    private static final TaskContext CONTEXT = TaskContext.of(new ParallelExecutor(1));
    private static final List<Sequence> SEQUENCES = SyntheticSensorData.of(6, 4, SyntheticImuData.LABELS).stream()
            .map(gesture -> gesture.withClips(Map.of(
                    "ankle", toClip(generateFrames(gesture, "ankle")),
                    "wrist", toClip(generateFrames(gesture, "wrist")))))
            .toList();
    private static final Recognizer RECOGNIZER = train(SEQUENCES, Preset.DEFAULT);
    private static final Gesture PUSH = new Gesture(7, "push", 1);
    private static final Gesture REST = new Gesture(7, SyntheticImuData.REST_LABEL, 1);

    @Test
    void unseenActorIsInRange() {
        for (String label : SyntheticImuData.LABELS) {
            Prediction prediction = predictWrist(generateFrames(new Gesture(7, label, 1), "wrist"));

            assertThat(prediction.label()).isEqualTo(label);
            assertThat(prediction.viewWarnings()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5, 10})
    void fragmentIsTooShortInAnyUnit(int frameCount) {
        double[][] fragment = Arrays.copyOf(generateFrames(PUSH, "wrist"), frameCount);

        assertThat(predictWrist(fragment).unknownReason()).isEqualTo(UnknownReason.TOO_SHORT);
        assertThat(predictWrist(scaleColumns(fragment, 1000, 1000, 1000)).unknownReason())
                .isEqualTo(UnknownReason.TOO_SHORT);
    }

    @Test
    void rareLabelWithShortClipsIsNotTooShort() {
        Gesture tap = new Gesture(1, "tap", 1);
        Map<String, Clip> clips = Map.of("wrist", toClip(Arrays.copyOf(generateFrames(tap, "wrist"), 6)));
        List<Sequence> sequences = new ArrayList<>(SEQUENCES);
        sequences.add(tap.withClips(clips));

        assertThat(RECOGNIZER.predict(clips, CONTEXT).unknownReason()).isEqualTo(UnknownReason.TOO_SHORT);
        assertThat(train(sequences, Preset.DEFAULT).predict(clips, CONTEXT).unknownReason())
                .isNotEqualTo(UnknownReason.TOO_SHORT);
    }

    @ParameterizedTest
    @CsvSource({"9.81, larger", "0.102, smaller", "1000, larger"})
    void accelerometerInAnotherUnitIsOutOfRange(double factor, String comparison) {
        Prediction prediction = predictWrist(scaleColumns(generateFrames(PUSH, "wrist"), factor, factor, factor));

        assertOutOfRange(prediction, "[1, 2, 3]", "times " + comparison);
        assertThat(prediction.label()).isIn(SyntheticImuData.LABELS);
    }

    @Test
    void gyroscopeUnitIsJudgedByTheAccelerometer() {
        assertOutOfRange(
                predictWrist(scaleColumns(generateFrames(REST, "wrist"), 1, 1, 1, 57, 57, 57)), "[4, 5, 6]", "larger");
        assertOutOfRange(
                predictWrist(scaleColumns(generateFrames(PUSH, "wrist"), 1, 1, 1, 0.017, 0.017, 0.017)),
                "[4, 5, 6]",
                "smaller");
    }

    @Test
    void invertedSensorIsOutOfRangeButTiltedSensorIsNot() {
        assertOutOfRange(predictWrist(rotateAboutZ(generateFrames(PUSH, "wrist"), 180)), "[1, 2, 3]", "orientation");
        assertThat(predictWrist(rotateAboutZ(generateFrames(PUSH, "wrist"), 45)).viewWarnings())
                .isEmpty();
    }

    @Test
    void swappedSensorsAreOutOfRange() {
        double[][] swapped = mapFrames(generateFrames(PUSH, "wrist"), frame ->
                new double[] {frame[3], frame[4], frame[5], frame[0], frame[1], frame[2]});

        assertOutOfRange(predictWrist(swapped), "[1, 2, 3]", "[4, 5, 6]", "column order");
    }

    @Test
    void outOfRangeViewDoesNotAffectThePrediction() {
        Clip ankle = toClip(generateFrames(PUSH, "ankle"));
        Clip wrist = toClip(scaleColumns(generateFrames(PUSH, "wrist"), 9.81, 9.81, 9.81));

        Prediction prediction = RECOGNIZER.predict(Map.of("ankle", ankle, "wrist", wrist), CONTEXT);

        assertThat(prediction.viewWarnings()).containsOnlyKeys("wrist");
        assertThat(prediction)
                .usingRecursiveComparison()
                .ignoringFields("viewWarnings")
                .isEqualTo(RECOGNIZER.predict(Map.of("ankle", ankle), CONTEXT));
    }

    @Test
    void ungroupedColumnsMayDifferSeveralfoldBetweenActors() {
        Recognizer recognizer = train(
                SyntheticSensorData.of(4, 2).stream().map(Gesture::toSequence).toList(), Preset.DEFAULT);
        double[][] frames = PUSH.generateFrames("wrist");

        assertThat(recognizer
                        .predict(Map.of("wrist", toClip(scaleColumns(frames, 4, 0.25, 4, 0.25))), CONTEXT)
                        .viewWarnings())
                .isEmpty();
        assertOutOfRange(recognizer.predict(Map.of("wrist", toClip(scaleColumns(frames, 1, 1000))), CONTEXT), "[2]");
    }

    @Test
    void orientationThatDiffersBetweenTrainingActorsIsNotChecked() {
        Recognizer recognizer = train(
                SyntheticSensorData.of(2, 4).stream()
                        .map(gesture -> gesture.withClips(Map.of(
                                "wrist",
                                toClip(rotateAboutZ(generateFrames(gesture, "wrist"), 180 * gesture.actor())))))
                        .toList(),
                Preset.DEFAULT);

        assertThat(recognizer
                        .predict(Map.of("wrist", toClip(rotateAboutZ(generateFrames(PUSH, "wrist"), 90))), CONTEXT)
                        .viewWarnings())
                .isEmpty();
    }

    @Test
    void modelWithoutViewClassifiersHasNoLimits() {
        Preset preset = Arrays.stream(Preset.values())
                .filter(candidate -> SyntheticSensorData.createRecipe(candidate, SyntheticSensorData.VIEWS)
                                .randomUnitCount()
                        == 0)
                .findFirst()
                .orElseThrow();

        Model model = train(SEQUENCES.subList(0, 32), preset).model();

        assertThat(model.inputLimits()).isEqualTo(InputLimits.NONE);
        assertThat(model.projection().schema().views())
                .allMatch(view -> view.axisGroups().isEmpty());
    }

    private static void assertOutOfRange(Prediction prediction, String... warningParts) {
        assertThat(prediction.unknownReason()).isEqualTo(UnknownReason.OUT_OF_RANGE);
        assertThat(prediction.viewWeights().values()).containsOnly(0.0);
        assertThat(prediction.viewWarnings().get("wrist")).contains(warningParts);
    }

    private static double[][] rotateAboutZ(double[][] frames, double degrees) {
        double cosine = Math.cos(Math.toRadians(degrees));
        double sine = Math.sin(Math.toRadians(degrees));
        return mapFrames(frames, frame -> {
            double[] rotated = frame.clone();
            for (int x = 0; x < frame.length; x += 3) {
                rotated[x] = cosine * frame[x] - sine * frame[x + 1];
                rotated[x + 1] = sine * frame[x] + cosine * frame[x + 1];
            }
            return rotated;
        });
    }

    private static double[][] mapFrames(double[][] frames, UnaryOperator<double[]> transform) {
        return Arrays.stream(frames).map(transform).toArray(double[][]::new);
    }

    private static Prediction predictWrist(double[][] frames) {
        return RECOGNIZER.predict(Map.of("wrist", toClip(frames)), CONTEXT);
    }

    /** Round-trips through the model file, as the service does. */
    private static Recognizer train(List<Sequence> sequences, Preset preset) {
        Recipe recipe = SyntheticSensorData.createRecipe(
                preset, sequences.getFirst().clips().keySet());
        Model model = ModelFile.read(
                ModelFile.write(ModelTrainer.train(new TrainingSet(sequences), recipe, 0, CONTEXT)),
                Model.class,
                1 << 30);
        ModelValidator.validate(model);
        return new Recognizer(model);
    }
}
