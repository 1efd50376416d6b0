package dev.polyview.engine.continuous;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.instant.InstantModel;
import dev.polyview.engine.recognition.ModelTrainer;
import dev.polyview.engine.recognition.Preset;
import dev.polyview.engine.recognition.Recipe;
import dev.polyview.engine.recognition.Recognizer;
import dev.polyview.engine.recognition.Segment;
import dev.polyview.engine.recognition.Sequence;
import dev.polyview.engine.recognition.TrainingSet;
import dev.polyview.testsupport.SyntheticSensorData;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ContinuousRecognitionTest {
    private static final TaskContext CONTEXT = TaskContext.of(new ParallelExecutor(2));

    /** Trained on trimmed clips of slow and fast circles. */
    private static Recognizer circles;

    private record StreamResult(List<State> states, List<Segment> segments) {}

    @BeforeAll
    static void trainOnTrimmedClips() {
        circles = train(createTrimmedClips(), Preset.DEFAULT, CONTEXT);
    }

    @Test
    void idleTimeAndAnUntrainedActionHaveNoSegment() {
        assertMatchesSpans(findSegments(circles, createSession()), createSession(), 0.5);
    }

    @Test
    void modelWithoutAClassifierOfInstantsGivesTimelinesAndStates() {
        Recognizer recognizer = train(createTrimmedClips(), Preset.CCA, CONTEXT);
        SyntheticSession session = new SyntheticSession(9)
                .addCircles("slow", 10, 0.5, 1)
                .addRest(null, 6)
                .addCircles("fast", 8, 1.5, 1);

        StreamResult stream = stream(recognizer, session);

        assertThat(recognizer.model().instantModel()).isNull();
        assertMatchesSpans(findSegments(recognizer, session), session, 1);
        assertMatchesSpans(stream.segments, session, 1);
        assertThat(findLabels(stream, 4, 9)).containsOnly("slow");
        assertThat(findLabels(stream, 20, 23)).containsOnly("fast");
    }

    @Test
    void streamGivesSegmentsAndStatesWithinASecond() {
        StreamResult stream = stream(circles, createSession());

        assertMatchesSpans(stream.segments, createSession(), 0.5);
        assertThat(stream.segments).extracting(Segment::repetitions).containsExactly(5, 12, 3);
        assertThat(stream.states)
                .hasSize((int) (5 * createSession().getSeconds()))
                .allSatisfy(state ->
                        assertThat(state.receivedSeconds() - state.seconds()).isBetween(0.0, 1.0));
        assertThat(findLabels(stream, 0, 2)).containsOnlyNulls();
        assertThat(findLabels(stream, 4, 12)).containsOnly("slow");
        assertThat(findLabels(stream, 14, 20)).containsOnly("fast");
    }

    @Test
    void streamCountsAnActionThatOutlastsItsBuffer() {
        StreamResult stream = stream(circles, new SyntheticSession(9).addCircles("slow", 300, 0.5, 1));

        assertThat(stream.segments).singleElement().satisfies(segment -> {
            assertThat(segment.repetitions()).isEqualTo(150);
            assertThat(segment.repetitionSeconds()).hasSize(150).isSorted();
        });
        assertThat(stream.states)
                .allSatisfy(state -> assertThat(requireNonNullElse(state.repetitions(), 0) - state.seconds() / 2)
                        .isBetween(-1.5, 1.5));
    }

    /** The two rests are identical, and last far longer than any window. */
    @Test
    void spansLearnFromTheUnlabelledMovementBeforeThem() {
        List<Sequence> sequences = IntStream.range(0, 6)
                .mapToObj(actor -> createRests(actor).toSequences("actor-" + actor))
                .flatMap(List::stream)
                .toList();
        SyntheticSession session = createRests(9);

        Recognizer recognizer = train(sequences, Preset.DEFAULT, CONTEXT);
        List<Segment> segments = findSegments(recognizer, session);

        assertThat(stream(recognizer, session).segments)
                .usingRecursiveComparison()
                .withEqualsForType((first, second) -> Math.abs(first - second) < 1e-3, Double.class)
                .isEqualTo(segments);
        for (SyntheticSession.Span span : session.spans) {
            if (span.endSeconds() - span.startSeconds() > 10) {
                assertThat(segments)
                        .filteredOn(segment -> segment.startSeconds() < span.endSeconds() - 4
                                && segment.endSeconds() > span.startSeconds() + 4)
                        .extracting(Segment::label)
                        .containsExactly(span.label());
            }
        }
    }

    @Test
    void gapInTheTimestampsHasNoSegmentOrLabel() {
        SyntheticSession session = new SyntheticSession(9).addCircles("fast", 12, 1.5, 1);
        StreamResult stream = stream(circles, session, seconds -> 1e9 + seconds + (seconds < 6 ? 0 : 30));

        assertThat(stream.segments).extracting(Segment::label).containsExactly("fast", "fast");
        assertThat(stream.segments.getLast().startSeconds()).isCloseTo(1e9 + 36, within(0.5));
        assertThat(findLabels(stream, 1e9 + 8, 1e9 + 35)).containsOnlyNulls();
    }

    @ParameterizedTest
    @ValueSource(ints = {20, 200})
    void inputMayHaveAnotherRateThanTheTrainingClips(int rate) {
        double ratio = (double) SyntheticSession.FRAME_RATE / rate;
        SyntheticSession session = new SyntheticSession(9)
                .addCircles("slow", 8 / ratio, 0.5 * ratio, 1)
                .addCircles("fast", 8 / ratio, 1.5 * ratio, 1);

        assertThat(stream(circles, session, seconds -> seconds * ratio).segments)
                .extracting(Segment::label, Segment::repetitions)
                .containsExactly(tuple("slow", 4), tuple("fast", 12));
    }

    @Test
    void streamRejectsFramesWhoseTimeDoesNotAdvance() {
        SyntheticSession session = new SyntheticSession(9).addRest(null, 600);

        assertThatThrownBy(() -> stream(circles, session, _ -> 0))
                .hasMessageContainingAll("view 'wrist'", "same timestamp");
    }

    @Test
    void streamRejectsAnImplausibleRateAndDuplicateColumns() {
        SyntheticSession session = new SyntheticSession(9).addRest(null, 600);
        Map<String, StreamRecognizer.ViewInput> inputs =
                Map.of(SyntheticSession.VIEW, new StreamRecognizer.ViewInput(null, List.of("x", "X")));

        assertThatThrownBy(() -> stream(circles, session, seconds -> seconds / 1000))
                .hasMessageContaining("frame rate exceeds");
        assertThatThrownBy(() -> stream(circles, session, seconds -> seconds * 1000))
                .hasMessageContaining("mean frame rate");
        assertThatThrownBy(() -> new StreamRecognizer(circles, inputs, _ -> {}, _ -> {}))
                .hasMessageContaining("distinct");
    }

    @Test
    void packetTimestampsAndAShortDropoutDoNotSplitASegment() {
        SyntheticSession session = new SyntheticSession(9).addCircles("slow", 20, 0.5, 1);
        session.frames.subList(500, 530).clear();
        DoubleUnaryOperator clock = seconds -> Math.floor(5 * seconds + 1e-6) / 5 + (seconds < 10 ? 0 : 0.6);

        assertThat(stream(circles, session, clock).segments)
                .extracting(Segment::label, Segment::repetitions)
                .containsExactly(tuple("slow", 10));
    }

    @Test
    void inputMayHaveAnotherNoiseLevelThanTheTrainingClips() {
        SyntheticSession session = new SyntheticSession(9).addCircles("slow", 20, 0.5, 1);
        Random noise = new Random(1);
        session.frames.replaceAll(frame -> Arrays.stream(frame)
                .map(value -> value + 0.08 * noise.nextGaussian())
                .toArray());

        assertThat(findLabels(stream(circles, session), 2, 19)).containsOnly("slow");
    }

    @Test
    void statesWarnAboutAViewInAnotherUnit() {
        StreamResult stream = stream(circles, new SyntheticSession(9).addCircles(null, 20, 0.5, 1000));

        assertThat(stream.segments).isEmpty();
        assertThat(stream.states.getLast().warnings())
                .singleElement()
                .asString()
                .contains("'wrist'", "times larger");
    }

    @Test
    void instantModelMatchesOnlyConsistentShapes() {
        InstantModel model = circles.model().instantModel();
        InputSchema schema = circles.model().projection().schema();
        InstantModel withoutSteps = new InstantModel(
                1e-9, model.classifiers(), false, 1, model.heldOutResiduals(), model.heldOutDistances());

        assertThat(model.matches(schema, 2)).isTrue();
        assertThat(model.matches(schema, 3)).isFalse();
        assertThat(withoutSteps.matches(schema, 2)).isFalse();
    }

    @Test
    void modelDoesNotDependOnTheThreadCount() {
        Recognizer serial = train(createTrimmedClips(), Preset.DEFAULT, TaskContext.of(new ParallelExecutor(1)));

        assertThat(serial.model().instantModel())
                .usingRecursiveComparison()
                .isEqualTo(circles.model().instantModel());
    }

    private static List<Sequence> createTrimmedClips() {
        List<Sequence> sequences = new ArrayList<>();
        for (int actor = 0; actor < 6; actor++) {
            for (int clip = 0; clip < 2; clip++) {
                double tempo = 0.9 + 0.04 * actor;
                double radius = 0.85 + 0.3 * clip;
                SyntheticSession slow = new SyntheticSession(actor).addCircles("slow", 6 + clip, 0.5 * tempo, radius);
                SyntheticSession fast = new SyntheticSession(actor).addCircles("fast", 3 + clip, 1.5 * tempo, radius);
                for (SyntheticSession session : List.of(slow, fast)) {
                    String label = session.spans.getFirst().label();
                    sequences.add(new Sequence(actor + label + clip, "actor-" + actor, label, session.toClips()));
                }
            }
        }
        return sequences;
    }

    private static SyntheticSession createSession() {
        return new SyntheticSession(9)
                .addRest(null, 3)
                .addCircles("slow", 10, 0.5, 1)
                .addCircles("fast", 8, 1.5, 1)
                .addRest(null, 5)
                .addCircles(null, 8, -5, 1.5)
                .addRest(null, 5)
                .addCircles("slow", 6, 0.5, 1);
    }

    private static SyntheticSession createRests(int actor) {
        SyntheticSession session = new SyntheticSession(actor);
        Random random = new Random(actor);
        for (int rest = 0; rest < 6; rest++) {
            boolean isClockwise = rest < 2 ? rest == 0 : random.nextBoolean();
            session.addCircles(null, 2, isClockwise ? 1 : -1, 1).addRest(isClockwise ? "locked" : "unlocked", 20);
            session.addCircles("shake", 4, 3, 0.5);
        }
        return session;
    }

    private static Recognizer train(List<Sequence> sequences, Preset preset, TaskContext context) {
        Recipe recipe = SyntheticSensorData.createRecipe(preset, List.of(SyntheticSession.VIEW));
        return new Recognizer(ModelTrainer.train(new TrainingSet(sequences), recipe, 1, context));
    }

    private static List<Segment> findSegments(Recognizer recognizer, SyntheticSession session) {
        return Segmenter.findSegments(recognizer, session.toClips(), CONTEXT).segments();
    }

    private static StreamResult stream(Recognizer recognizer, SyntheticSession session) {
        return stream(recognizer, session, DoubleUnaryOperator.identity());
    }

    private static StreamResult stream(Recognizer recognizer, SyntheticSession session, DoubleUnaryOperator clock) {
        StreamResult result = new StreamResult(new ArrayList<>(), new ArrayList<>());
        Map<String, StreamRecognizer.ViewInput> inputs =
                Map.of(SyntheticSession.VIEW, new StreamRecognizer.ViewInput(null, List.of()));
        try (StreamRecognizer stream =
                new StreamRecognizer(recognizer, inputs, result.states::add, result.segments::add)) {
            for (int frame = 0; frame < session.frames.size(); frame++) {
                double seconds = clock.applyAsDouble((double) frame / SyntheticSession.FRAME_RATE);
                stream.addFrame(SyntheticSession.VIEW, seconds, session.frames.get(frame));
            }
            stream.finish();
        }
        return result;
    }

    private static List<String> findLabels(StreamResult stream, double startSeconds, double endSeconds) {
        return stream.states.stream()
                .filter(state -> state.seconds() >= startSeconds && state.seconds() < endSeconds)
                .map(State::label)
                .toList();
    }

    private static void assertMatchesSpans(List<Segment> segments, SyntheticSession session, double toleranceSeconds) {
        List<SyntheticSession.Span> expected =
                session.spans.stream().filter(span -> span.label() != null).toList();
        assertThat(segments).zipSatisfy(expected, (segment, span) -> {
            assertThat(segment.label()).isEqualTo(span.label());
            assertThat(segment.startSeconds()).isCloseTo(span.startSeconds(), within(toleranceSeconds));
            assertThat(segment.endSeconds()).isCloseTo(span.endSeconds(), within(toleranceSeconds));
        });
    }
}
