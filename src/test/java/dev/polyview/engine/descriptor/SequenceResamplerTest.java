package dev.polyview.engine.descriptor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.io.table.FrameTimestamps;
import dev.polyview.testsupport.SyntheticSensorData;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the timed test clips, each frame's value is its timestamp, so a resampled value identifies its source time. */
class SequenceResamplerTest {
    @Test
    void alignsTimedViewsByTimestamps() {
        Map<String, Clip> clips = Map.of("early", createTimedClip(10, 25, 51), "late", createTimedClip(10.4, 100, 121));

        SequenceDescriptors descriptors = fitAndResample(clips);

        assertThat(descriptors.frameCount()).isEqualTo(51);
        SequenceDescriptors.ViewDescriptors lateView =
                descriptors.descriptorsByView().get(1);
        assertThat(lateView.firstFrameIndex()).isEqualTo(10);
        assertThat(lateView.features().frameCount()).isEqualTo(31);
        assertThat(getValue(lateView, 25)).isCloseTo(11, within(1e-4));
        assertThat(getValue(descriptors.descriptorsByView().get(0), 25)).isCloseTo(11, within(1e-4));
    }

    @Test
    void scalesUntimedViewToSequenceDuration() {
        Map<String, Clip> clips = Map.of(
                "timed", createTimedClip(0, 25, 51), "untimed", SyntheticSensorData.toClip(createRamp(0, 10, 11)));

        SequenceDescriptors descriptors = fitAndResample(clips);

        assertThat(getValue(descriptors.descriptorsByView().get(1), descriptors.frameCount() - 1))
                .isCloseTo(1, within(1e-4));
        assertThat(getValue(descriptors.descriptorsByView().get(1), 10)).isCloseTo(0.2, within(1e-4));
    }

    @Test
    void alignsStartsOfNonOverlappingClips() {
        Map<String, Clip> clips = Map.of("camera", createTimedClip(0, 25, 51), "watch", createTimedClip(1.7e9, 25, 51));

        SequenceDescriptors descriptors = fitAndResample(clips);

        assertThat(descriptors.frameCount()).isEqualTo(51);
        assertThat(getValue(descriptors.descriptorsByView().get(1), 25)).isCloseTo(1.7e9 + 1, within(1e-3));
    }

    @Test
    void preservesOffsetBetweenOverlappingClipsWhenThirdClockIsUnrelated() {
        Map<String, Clip> clips = Map.of(
                "camera",
                createTimedClip(0, 25, 51),
                "early",
                createTimedClip(1.7e9, 25, 51),
                "late",
                createTimedClip(1.7e9 + 0.4, 25, 41));

        assertThat(fitAndResample(clips).descriptorsByView().get(2).firstFrameIndex())
                .isEqualTo(10);
    }

    @Test
    void usesTimestampsWhenOnlySomeTrainingClipsAreTimed() {
        InputSchema schema = InputSchema.fit(
                List.of(
                        Map.of("wrist", createTimedClip(0, 10, 21)),
                        Map.of("wrist", SyntheticSensorData.toClip(createRamp(0, 10, 41)))),
                new TreeMap<>(Map.of("wrist", DescriptorType.AS_GIVEN)),
                Map.of(),
                /* hasViewClassifiers= */ false);

        assertThat(schema.frameRate()).isEqualTo(10);
        assertThat(new SequenceResampler(schema, Map.of("wrist", createTimedClip(0, 50, 101)))
                        .computeDescriptors()
                        .frameCount())
                .isEqualTo(21);
    }

    @Test
    void resamplesClipToSchemaFrameRate() {
        InputSchema schema = fitSchema(Map.of("wrist", createTimedClip(0, 25, 51)));

        SequenceDescriptors descriptors =
                new SequenceResampler(schema, Map.of("wrist", createTimedClip(0, 10, 21))).computeDescriptors();

        assertThat(descriptors.frameCount()).isEqualTo(51);
        assertThat(getValue(descriptors.descriptorsByView().get(0), 7)).isCloseTo(0.28, within(1e-5));
    }

    @Test
    void appliesStartEndAndOffsetOfTimeRange() {
        FrameFeatures recording = createTimedClip(0, 25, 251).features();
        Map<String, Clip> clips = Map.of(
                "first",
                new Clip(recording, new TimeRange(2.0, 4.0, null, null)),
                "second",
                new Clip(recording, new TimeRange(6.0, 7.0, 0.4, null)));

        SequenceDescriptors descriptors = fitAndResample(clips);

        assertThat(descriptors.frameCount()).isEqualTo(50);
        assertThat(getValue(descriptors.descriptorsByView().get(0), 10)).isCloseTo(2.4, within(1e-5));
        assertThat(getValue(descriptors.descriptorsByView().get(1), 10)).isCloseTo(6, within(1e-5));
    }

    @ParameterizedTest
    @CsvSource({
        "20, 30, , no frames between start 20.000 s and end 30.000 s",
        ", , 0, rate must be",
        ", , -5, rate must be",
        "NaN, , , start must be",
        ", Infinity, , end must be"
    })
    void rejectsInvalidTimeRange(Double start, Double end, Double frameRate, String expectedMessage) {
        assertThatThrownBy(() ->
                        new Clip(createTimedClip(0, 25, 51).features(), new TimeRange(start, end, null, frameRate)))
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void interpolatesAndCountsMissingValues() {
        Clip clip = SyntheticSensorData.toClip(new double[][] {{Double.NaN}, {50}, {Double.NaN}, {70}, {Double.NaN}});

        SequenceDescriptors.ViewDescriptors viewDescriptors =
                fitAndResample(Map.of("wrist", clip)).descriptorsByView().get(0);

        assertThat(IntStream.range(0, 5).mapToDouble(frameIndex -> getValue(viewDescriptors, frameIndex)))
                .containsExactly(50.0, 50.0, 60.0, 70.0, 70.0);
        assertThat(clip.features().missingCellCount()).isEqualTo(3);
    }

    private static SequenceDescriptors fitAndResample(Map<String, Clip> clips) {
        return new SequenceResampler(fitSchema(clips), clips).computeDescriptors();
    }

    private static InputSchema fitSchema(Map<String, Clip> clips) {
        SortedMap<String, DescriptorType> descriptorTypes = new TreeMap<>();
        clips.keySet().forEach(view -> descriptorTypes.put(view, DescriptorType.AS_GIVEN));
        return InputSchema.fit(List.of(clips), descriptorTypes, Map.of(), /* hasViewClassifiers= */ false);
    }

    private static double getValue(SequenceDescriptors.ViewDescriptors viewDescriptors, int frameIndex) {
        return viewDescriptors.features().origin().get(0)
                + viewDescriptors.features().offsets().get(frameIndex - viewDescriptors.firstFrameIndex(), 0);
    }

    private static Clip createTimedClip(double start, double frameRate, int frameCount) {
        double[][] times = createRamp(start, frameRate, frameCount);
        return SyntheticSensorData.toClip(
                times,
                FrameTimestamps.ofSeconds(
                        Arrays.stream(times).mapToDouble(row -> row[0]).toArray()));
    }

    private static double[][] createRamp(double start, double frameRate, int frameCount) {
        return IntStream.range(0, frameCount)
                .mapToObj(frameIndex -> new double[] {start + frameIndex / frameRate})
                .toArray(double[][]::new);
    }
}
