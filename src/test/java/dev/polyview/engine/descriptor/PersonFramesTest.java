package dev.polyview.engine.descriptor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.io.video.VideoReader;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the frames that show a person, and a stated frame rate, affect a video's descriptors. */
class PersonFramesTest {
    private static final int VELOCITY_COLUMN = VideoTerm.STORED_FEATURE_COUNT - 3;

    @ParameterizedTest
    @CsvSource({"100, 5, NOT_FOUND", "100, 10, FOUND", "6, 3, FOUND", "800, 30, NOT_FOUND", "800, 75, FOUND"})
    void briefDetectionIsNoPerson(int frameCount, int personFrameCount, PersonPresence expected) {
        assertThat(Clip.ofRecording(createFeatures(frameCount, frame -> frame < personFrameCount, _ -> false, 0))
                        .findPerson())
                .isEqualTo(expected);
    }

    @Test
    void keepsOnlyFramesWithSubjectEvenWithoutPose() {
        SequenceDescriptors descriptors = computeDescriptors(Clip.ofRecording(
                createFeatures(150, frame -> frame >= 40 && frame < 70, frame -> frame >= 50 && frame < 55, 0)));

        assertThat(descriptors.frameCount()).isEqualTo(30);
        assertThat(descriptors.descriptorsByView().get(0).firstFrameIndex()).isZero();
        assertThat(descriptors.descriptorsByView().get(0).features().frameCount())
                .isEqualTo(30);
    }

    @Test
    void statedRateScalesVelocity() {
        Clip atHalfRate = new Clip(createFeatures(30, _ -> true, _ -> true, 1), new TimeRange(null, null, null, 12.5));
        Clip atHalfVelocity = Clip.ofRecording(createFeatures(30, _ -> true, _ -> true, 0.5f));

        assertThat(computeDescriptors(atHalfRate)
                        .descriptorsByView()
                        .get(0)
                        .features()
                        .computeMeanOffsets())
                .containsExactly(
                        computeDescriptors(atHalfVelocity)
                                .descriptorsByView()
                                .get(0)
                                .features()
                                .computeMeanOffsets(),
                        within(1e-3f));
    }

    private static SequenceDescriptors computeDescriptors(Clip clip) {
        Map<String, Clip> clips = Map.of("camera", clip);
        InputSchema schema = InputSchema.fit(
                List.of(clips),
                new TreeMap<>(Map.of("camera", DescriptorType.MOTION_GRID)),
                Map.of(),
                /* hasViewClassifiers= */ true);
        return new SequenceResampler(schema, clips).computeDescriptors();
    }

    private static FrameFeatures createFeatures(
            int frameCount, IntPredicate showsPerson, IntPredicate hasPose, float velocity) {
        VideoFeatureBuffer buffer = new VideoFeatureBuffer();
        for (int frame = 0; frame < frameCount; frame++) {
            float[] row = new float[VideoTerm.STORED_FEATURE_COUNT];
            row[VELOCITY_COLUMN] = velocity;
            row[row.length - 1] = hasPose.test(frame) ? 1 : 0;
            buffer.addRow(row, frame / VideoReader.DEFAULT_FRAME_RATE);
            buffer.addPersonFlag(showsPerson.test(frame));
        }
        return buffer.buildFeatures(/* timed= */ false, frameCount);
    }
}
