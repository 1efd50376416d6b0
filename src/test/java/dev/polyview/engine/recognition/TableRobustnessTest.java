package dev.polyview.engine.recognition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.testsupport.SyntheticImuData;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Trains {@code default} on actors 1 to 4, and tests on actor 5. */
class TableRobustnessTest {
    private static final TaskContext CONTEXT = TaskContext.of(new ParallelExecutor(2));
    private static final List<Gesture> GESTURES = SyntheticSensorData.of(5, 4);
    private static final List<Gesture> TEST_GESTURES =
            GESTURES.stream().filter(gesture -> gesture.actor() == 5).toList();

    private final Random random = new Random(1);

    @Test
    void tiltedSensorIsClassified() {
        Recognizer recognizer = train(gesture -> toClips(SyntheticImuData.generateFrames(gesture, "wrist")));

        assertThat(countCorrect(
                        recognizer, gesture -> toClips(tilt(SyntheticImuData.generateFrames(gesture, "wrist"), 45))))
                .isEqualTo(TEST_GESTURES.size());
    }

    @Test
    void labelsThatDifferOnlyInTiltAreDistinguished() {
        Function<Gesture, Map<String, Clip>> recording = gesture -> toClips(tilt(
                SyntheticImuData.generateFrames(new Gesture(gesture.actor(), "push", random.nextInt(9)), "wrist"),
                20 * SyntheticSensorData.LABELS.indexOf(gesture.label())));

        assertThat(countCorrect(train(recording), recording)).isEqualTo(TEST_GESTURES.size());
    }

    @Test
    void positionAndSizeOfASkeletonDoNotMatter() {
        Recognizer recognizer = train(gesture -> toClips(generateSkeleton(gesture, 1, 2)));

        for (Gesture gesture : TEST_GESTURES) {
            Map<String, Clip> clips = toClips(generateSkeleton(gesture, 1, 2));
            Prediction prediction = recognizer.predict(clips, CONTEXT);
            Prediction moved = recognizer.predict(toClips(generateSkeleton(gesture, 1000, -700)), CONTEXT);

            assertThat(moved.label()).isEqualTo(gesture.label());
            assertThat(moved.unknownReason()).isEqualTo(prediction.unknownReason());
            prediction
                    .probabilities()
                    .forEach((label, probability) ->
                            assertThat(moved.probabilities().get(label)).isCloseTo(probability, within(1e-3)));
            assertThat(recognizer.predict(clips, CONTEXT)).isEqualTo(prediction);
        }
    }

    /** Downsampling to the slow view's rate would remove the 60 to 90 Hz carrier. */
    @Test
    void fastSignalKeepsItsContentBesideASlowView() {
        Function<Gesture, Map<String, Clip>> recording = gesture -> {
            double frequency = random.nextDouble(60, 90);
            int activeColumn = SyntheticSensorData.LABELS.indexOf(gesture.label());
            double[][] fast = new double[400][4];
            for (int frame = 0; frame < fast.length; frame++) {
                Arrays.setAll(fast[frame], _ -> 0.5 * random.nextGaussian());
                fast[frame][activeColumn] += Math.sin(2 * Math.PI * frequency * frame / 200);
            }
            return Map.of("muscle", toTimedClip(fast, 200), "slow", toTimedClip(sampleNoise(50, 1, 0), 25));
        };

        assertThat(countCorrect(train(recording), recording)).isEqualTo(TEST_GESTURES.size());
    }

    /** The label determines only when the variance of the noise peaks. */
    @Test
    void amplitudeModulatedNoiseIsClassifiedBesideASlowView() {
        Function<Gesture, Map<String, Clip>> recording = gesture -> {
            int peakFrame = 100 * (1 + SyntheticSensorData.LABELS.indexOf(gesture.label()));
            double[][] fast = new double[400][2];
            for (int frame = 0; frame < fast.length; frame++) {
                double amplitude = 1 + 3 * Math.exp(-Math.pow((frame - peakFrame) / 40.0, 2));
                Arrays.setAll(fast[frame], _ -> amplitude * random.nextGaussian());
            }
            return Map.of("muscle", toTimedClip(fast, 200), "slow", toTimedClip(sampleNoise(100, 1, 0), 50));
        };

        assertThat(countCorrect(train(recording), recording)).isEqualTo(TEST_GESTURES.size());
    }

    @Test
    void constantViewDoesNotPreventClassification() {
        double[][] constantFrames =
                Stream.generate(() -> new double[] {1, 2}).limit(30).toArray(double[][]::new);
        Function<Gesture, Map<String, Clip>> recording = gesture -> Map.of(
                "constant", SyntheticSensorData.toClip(constantFrames),
                "wrist", SyntheticSensorData.toClip(gesture.generateFrames("wrist")));

        assertThat(countCorrect(train(recording), recording)).isEqualTo(TEST_GESTURES.size());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void trainsOnTwoSequences(int secondActor) {
        List<Sequence> sequences =
                List.of(new Gesture(1, "circle", 1).toSequence(), new Gesture(secondActor, "push", 1).toSequence());

        Recognizer recognizer = new Recognizer(trainModel(sequences, CONTEXT));

        for (Sequence sequence : sequences) {
            assertThat(recognizer.predict(sequence.clips(), CONTEXT).label()).isEqualTo(sequence.label());
        }
    }

    @Test
    void modelDoesNotDependOnTheThreadCount() {
        List<Sequence> sequences = GESTURES.stream()
                .map(gesture -> gesture.withClips(SyntheticSensorData.VIEWS.stream()
                        .collect(Collectors.toMap(
                                view -> view,
                                view -> SyntheticSensorData.toClip(SyntheticImuData.generateFrames(gesture, view))))))
                .toList();

        assertThat(ModelFile.write(trainModel(sequences, TaskContext.of(new ParallelExecutor(4)))))
                .isEqualTo(ModelFile.write(trainModel(sequences, TaskContext.of(new ParallelExecutor(1)))));
    }

    @ParameterizedTest
    @CsvSource({"1e12, 0", "1e-12, 0", "1, 1e7"})
    void unitAndOffsetOfASensorDoNotMatter(double scale, double offset) {
        Function<Gesture, Map<String, Clip>> recording =
                gesture -> toClips(transformValues(SyntheticImuData.generateFrames(gesture, "wrist"), scale, offset));

        assertThat(countCorrect(train(recording), recording)).isEqualTo(TEST_GESTURES.size());
    }

    @ParameterizedTest
    @CsvSource({"1e12, 0", "1e-9, 0", "1e-12, 0", "1, 1e7"})
    void unitAndOffsetOfTheColumnsDoNotMatter(double scale, double offset) {
        Function<Gesture, Map<String, Clip>> recording =
                gesture -> toClips(transformValues(gesture.generateFrames("wrist"), scale, offset));

        assertThat(countCorrect(train(recording), recording)).isEqualTo(TEST_GESTURES.size());
    }

    @Test
    void missingAxisStillGivesTheLabel() {
        Recognizer recognizer = train(gesture -> toClips(SyntheticImuData.generateFrames(gesture, "wrist")));

        assertThat(countCorrect(recognizer, gesture -> {
                    double[][] frames = SyntheticImuData.generateFrames(gesture, "wrist");
                    Arrays.stream(frames).forEach(frame -> frame[1] = Double.NaN);
                    return toClips(frames);
                }))
                .isEqualTo(TEST_GESTURES.size());
    }

    @Test
    void clipsOfOneFrameAreClassifiedByTheirValues() {
        Function<Gesture, Map<String, Clip>> recording =
                gesture -> toClips(sampleNoise(1, 3, 10 * SyntheticSensorData.LABELS.indexOf(gesture.label())));

        assertThat(countCorrect(train(recording), recording)).isEqualTo(TEST_GESTURES.size());
    }

    private static double[][] transformValues(double[][] frames, double scale, double offset) {
        return Arrays.stream(frames)
                .map(frame -> Arrays.stream(frame)
                        .map(value -> value * scale + offset)
                        .toArray())
                .toArray(double[][]::new);
    }

    private double[][] sampleNoise(int frameCount, int columnCount, double mean) {
        return Stream.generate(
                        () -> random.doubles(columnCount, mean - 1, mean + 1).toArray())
                .limit(frameCount)
                .toArray(double[][]::new);
    }

    /** Returns a chain of four joints with links of length {@code size}, which starts at {@code position} on each axis. */
    private static double[][] generateSkeleton(Gesture gesture, double size, double position) {
        return Arrays.stream(gesture.generateFrames("arm"))
                .map(angles -> {
                    double[] joints = new double[12];
                    Arrays.fill(joints, position);
                    for (int link = 0; link < 3; link++) {
                        double[] direction = {
                            Math.cos(angles[link]) * Math.cos(angles[3]),
                            Math.cos(angles[link]) * Math.sin(angles[3]),
                            Math.sin(angles[link])
                        };
                        for (int axis = 0; axis < 3; axis++) {
                            joints[3 * link + 3 + axis] = joints[3 * link + axis] + size * direction[axis];
                        }
                    }
                    return joints;
                })
                .toArray(double[][]::new);
    }

    /** Rotates each sensor about its z axis. */
    private static double[][] tilt(double[][] frames, double degrees) {
        double cosine = Math.cos(Math.toRadians(degrees)), sine = Math.sin(Math.toRadians(degrees));
        for (double[] frame : frames) {
            for (int column = 0; column < frame.length; column += 3) {
                double x = frame[column];
                frame[column] = cosine * x - sine * frame[column + 1];
                frame[column + 1] = sine * x + cosine * frame[column + 1];
            }
        }
        return frames;
    }

    private static Map<String, Clip> toClips(double[][] frames) {
        return Map.of("main", SyntheticSensorData.toClip(frames));
    }

    private static Clip toTimedClip(double[][] frames, double rate) {
        return new Clip(SyntheticSensorData.toClip(frames).features(), new TimeRange(null, null, null, rate));
    }

    private static long countCorrect(Recognizer recognizer, Function<Gesture, Map<String, Clip>> recording) {
        return TEST_GESTURES.stream()
                .filter(gesture -> recognizer
                        .predict(recording.apply(gesture), CONTEXT)
                        .label()
                        .equals(gesture.label()))
                .count();
    }

    private static Recognizer train(Function<Gesture, Map<String, Clip>> recording) {
        List<Sequence> sequences = GESTURES.stream()
                .filter(gesture -> gesture.actor() < 5)
                .map(gesture -> gesture.withClips(recording.apply(gesture)))
                .toList();
        return new Recognizer(trainModel(sequences, CONTEXT));
    }

    private static Model trainModel(List<Sequence> sequences, TaskContext context) {
        Recipe recipe = Preset.DEFAULT.createRecipe(sequences.getFirst().clips().keySet().stream()
                .collect(Collectors.toMap(view -> view, _ -> ViewKind.TABLE)));
        Model model = ModelFile.read(
                ModelFile.write(ModelTrainer.train(new TrainingSet(sequences), recipe, 0, context)),
                Model.class,
                1 << 30);
        ModelValidator.validate(model);
        return model;
    }
}
