package dev.polyview.engine.repetition;

import static dev.polyview.testsupport.RepetitionSchedule.Waveform.BUMP;
import static dev.polyview.testsupport.RepetitionSchedule.Waveform.REST;
import static dev.polyview.testsupport.RepetitionSchedule.Waveform.SINUSOID;
import static dev.polyview.testsupport.RepetitionSchedule.Waveform.STEP;
import static dev.polyview.testsupport.SyntheticSensorData.toClip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.io.table.FrameTimestamps;
import dev.polyview.engine.repetition.RepetitionModel.Example;
import dev.polyview.testsupport.RepetitionSchedule;
import dev.polyview.testsupport.RepetitionSchedule.Waveform;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** Each {@link Waveform} is a label. */
class SensorRepetitionTest {
    private static final double RATE = 50;
    private static final double PERIOD_SECONDS = 1.5;
    private static final List<Waveform> LABELS = List.of(Waveform.values());

    private final RandomGenerator random = new SplittableRandom(1);
    private final RepetitionCounter counter = fitCounter(5, frames -> createClips(frames, RATE));

    @ParameterizedTest
    @EnumSource(names = {"SINUSOID", "STRONG_HARMONIC", "BUMP"})
    void countsSetsWithVaryingTempoPausesAndRatesExactly(Waveform waveform) {
        long exactCount = IntStream.range(0, 60)
                .filter(index -> {
                    int count = random.nextInt(3, 21);
                    double rate = random.nextDouble(20, 120);
                    double[][] frames = RepetitionSchedule.generate(
                                    count, random.nextDouble(0.6, 3), index % 3, rate, random)
                            .generateFrames(waveform, random);
                    return counter.findRepetitions(LABELS.indexOf(waveform), createClips(frames, rate))
                                    .size()
                            == count;
                })
                .count();

        assertThat(exactCount).isGreaterThanOrEqualTo(57);
    }

    @Test
    void setInProgressHasTheEndsOfItsCompletedRepetitions() {
        RepetitionSchedule schedule = generateSchedule(8);
        double[][] frames = schedule.generateFrames(BUMP, random);

        for (int count = 1; count <= 8; count++) {
            double[][] prefix =
                    Arrays.copyOf(frames, (int) (schedule.endSeconds().get(count - 1) * RATE));
            assertThat(counter.findRepetitions(LABELS.indexOf(BUMP), createClips(prefix, RATE)))
                    .zipSatisfy(
                            schedule.endSeconds().subList(0, count),
                            (actual, expected) -> assertThat(actual).isBetween(expected - 0.7, expected + 0.1));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"STEP", "REST"})
    void actionThatDoesNotRepeatHasNoRepetitions(Waveform waveform) {
        assertThat(counter.findRepetitions(LABELS.indexOf(waveform), generateClips(waveform, 20)))
                .isNull();
    }

    @Test
    void restUnderALabelThatRepeatsHasZeroRepetitions() {
        assertThat(counter.findRepetitions(LABELS.indexOf(SINUSOID), generateClips(REST, 10)))
                .isEmpty();
        assertThat(counter.findRepetitions(LABELS.indexOf(SINUSOID), createClips(new double[500][3], RATE)))
                .isEmpty();
    }

    @Test
    void modelOfSinglePerformancesCountsSeveralInARow() {
        RepetitionCounter singles = fitCounter(1, frames -> createClips(frames, RATE));

        assertThat(singles.findRepetitions(LABELS.indexOf(BUMP), generateClips(BUMP, 1)))
                .isNull();
        assertThat(singles.findRepetitions(LABELS.indexOf(BUMP), generateClips(BUMP, 6)))
                .hasSize(6);
    }

    @Test
    void timesAreOnTheInputsClockIfTheTrainingRateIsUnknown() {
        RepetitionCounter untimed = fitCounter(5, frames -> Map.of("wrist", toClip(frames)));
        RepetitionSchedule schedule = generateSchedule(6);

        List<Double> endSeconds =
                untimed.findRepetitions(LABELS.indexOf(BUMP), createClips(schedule.generateFrames(BUMP, random), RATE));

        assertThat(endSeconds)
                .hasSize(6)
                .last()
                .satisfies(seconds ->
                        assertThat(seconds).isCloseTo(schedule.endSeconds().getLast(), within(0.7)));
    }

    @Test
    void countsWithAMissingViewAMissingColumnOrANoisyView() {
        RepetitionCounter twoViews =
                fitCounter(5, frames -> Map.of("ankle", createClip(frames, RATE), "wrist", createClip(frames, RATE)));
        RepetitionSchedule schedule = generateSchedule(7);
        double[][] frames = schedule.generateFrames(SINUSOID, random);
        Arrays.stream(frames).forEach(frame -> frame[1] = Double.NaN);
        Clip wrist = createClip(frames, RATE);
        Clip noise = createClip(schedule.generateFrames(REST, random), RATE);

        assertThat(twoViews.findRepetitions(LABELS.indexOf(SINUSOID), Map.of("wrist", wrist)))
                .hasSize(7);
        assertThat(twoViews.findRepetitions(LABELS.indexOf(SINUSOID), Map.of("ankle", noise, "wrist", wrist)))
                .hasSize(7);
    }

    @Test
    void countsAWideTableWithDrift() {
        Function<double[][], Map<String, Clip>> widen = frames -> createClips(
                IntStream.range(0, frames.length)
                        .mapToObj(row -> IntStream.range(0, 100)
                                .mapToDouble(column -> (1 + column) * (frames[row][column % 3] + 0.1 * row / RATE))
                                .toArray())
                        .toArray(double[][]::new),
                RATE);

        assertThat(fitCounter(5, widen)
                        .findRepetitions(
                                LABELS.indexOf(SINUSOID),
                                widen.apply(generateSchedule(9).generateFrames(SINUSOID, random))))
                .hasSize(9);
    }

    @Test
    void learnsFromSetsBetweenLongRests() {
        Function<double[][], Map<String, Clip>> addRests = frames -> createClips(
                IntStream.range(-600, frames.length + 600)
                        .mapToObj(row -> frames[Math.clamp(row, 0, frames.length - 1)])
                        .toArray(double[][]::new),
                RATE);
        double[][] frames = generateSchedule(4).generateFrames(BUMP, random);

        assertThat(fitCounter(5, addRests).findRepetitions(LABELS.indexOf(BUMP), addRests.apply(frames)))
                .hasSize(4);
    }

    @Test
    void countsALongSet() {
        assertThat(counter.findRepetitions(LABELS.indexOf(SINUSOID), generateClips(SINUSOID, 500)))
                .hasSize(500)
                .isSorted();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 8})
    void clipOfAFewFramesHasZeroRepetitions(int frameCount) {
        double[][] frames = Arrays.copyOf(generateSchedule(1).generateFrames(SINUSOID, random), frameCount);

        assertThat(counter.findRepetitions(LABELS.indexOf(SINUSOID), createClips(frames, RATE)))
                .isEmpty();
    }

    @Test
    void storedModelIsValidated() {
        String json = JsonMapper.shared().writeValueAsString(counter.model());

        assertThat(JsonMapper.shared().readValue(json, RepetitionModel.class)).isEqualTo(counter.model());
        assertThat(counter.model().matches(counter.schema(), LABELS.size())).isTrue();
        assertThat(counter.model().matches(counter.schema(), LABELS.size() + 1)).isFalse();
        assertThat(new RepetitionModel(List.of(), counter.model().priors()).matches(counter.schema(), LABELS.size()))
                .isFalse();
        assertThatThrownBy(() -> JsonMapper.shared()
                        .readValue(json.replace("\"periodSeconds\":", "\"periodSeconds\":-"), RepetitionModel.class))
                .hasMessageContaining("must be finite and not negative");
    }

    @Test
    void modelOfAnEarlierReleaseHasNoRepetitions() {
        assertThat(RepetitionModel.NONE.matches(counter.schema(), LABELS.size()))
                .isTrue();
        assertThat(RepetitionModel.NONE.findRepetitions(counter.schema(), LABELS.indexOf(STEP), generateClips(BUMP, 5)))
                .isNull();
    }

    private RepetitionCounter fitCounter(int repetitionCount, Function<double[][], Map<String, Clip>> createViews) {
        List<Example> examples = new ArrayList<>();
        for (int index = 0; index < 5 * LABELS.size(); index++) {
            Waveform waveform = LABELS.get(index % LABELS.size());
            examples.add(new Example(
                    LABELS.indexOf(waveform),
                    createViews.apply(generateSchedule(repetitionCount).generateFrames(waveform, random))));
        }
        return RepetitionCounter.fit(examples, LABELS.size());
    }

    private RepetitionSchedule generateSchedule(int count) {
        return RepetitionSchedule.generate(count, PERIOD_SECONDS, 0.5, RATE, random);
    }

    private Map<String, Clip> generateClips(Waveform waveform, int count) {
        return createClips(generateSchedule(count).generateFrames(waveform, random), RATE);
    }

    private static Map<String, Clip> createClips(double[][] frames, double rate) {
        return Map.of("wrist", createClip(frames, rate));
    }

    private static Clip createClip(double[][] frames, double rate) {
        return toClip(
                frames,
                FrameTimestamps.ofSeconds(IntStream.range(0, frames.length)
                        .mapToDouble(index -> index / rate)
                        .toArray()));
    }
}
