package dev.polyview.engine.repetition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.demo.Action;
import dev.polyview.demo.SceneActor;
import dev.polyview.demo.SyntheticScene;
import dev.polyview.demo.SyntheticSequence;
import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.FeatureExtractor;
import dev.polyview.engine.descriptor.VideoTerm;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.repetition.RepetitionModel.Example;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.testsupport.RepetitionSchedule;
import dev.polyview.testsupport.VideoFixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VideoRepetitionTest {
    private static final int RATE = SyntheticScene.FRAME_RATE;

    private final RandomGenerator random = new SplittableRandom(1);

    @TempDir
    Path directory;

    @Test
    void movementOutAndBackIsOneRepetition() throws IOException {
        RepetitionCounter counter = RepetitionCounter.fit(List.of(new Example(0, renderDisc(4, 1))), 1);

        assertThat(counter.findRepetitions(0, renderDisc(3, 2))).hasSize(3);
        assertThat(counter.findRepetitions(0, renderDisc(11, 0.7))).hasSize(11);
    }

    @Test
    void countsATrackedPersonWithAModelOfSinglePerformances() {
        Map<String, Clip> single = renderSquats(1, 1);
        RepetitionCounter counter = RepetitionCounter.fit(List.of(new Example(0, single)), 1);

        assertThat(counter.schema().views().getFirst().videoTerms()).isEqualTo(VideoTerm.ALL);
        assertThat(counter.findRepetitions(0, single)).isNull();
        assertThat(counter.findRepetitions(0, renderSquats(2, 4))).hasSize(4);
    }

    /** Renders a tight crop of a disc that swings to both sides of the centre. */
    private Map<String, Clip> renderDisc(int count, double periodSeconds) throws IOException {
        FrameSize size = new FrameSize(48, 64);
        List<byte[]> frames = RepetitionSchedule.generate(count, periodSeconds, 0.5, RATE, random).phases().stream()
                .map(phase -> {
                    byte[] frame = new byte[size.pixelCount()];
                    double centerX = 24 + 14 * Math.sin(2 * Math.PI * phase);
                    for (int pixel = 0; pixel < frame.length; pixel++) {
                        double distance =
                                Math.hypot(pixel % size.width() - centerX, Math.floorDiv(pixel, size.width()) - 32);
                        frame[pixel] = (byte) (50 + 150 * Math.clamp(8 - distance, 0, 1) + random.nextInt(6));
                    }
                    return frame;
                })
                .toList();
        return extractClips(VideoFixtures.writeY4m(directory.resolve("disc.y4m"), size, RATE, frames));
    }

    private Map<String, Clip> renderSquats(int actor, int count) {
        List<Double> phases =
                RepetitionSchedule.generate(count, 1, 0.3, RATE, random).phases();
        return extractClips(new SyntheticScene(new FrameSize(160, 120))
                .withSubject(SceneActor.createPerforming(new SyntheticSequence(actor, Action.SQUAT, 1), phases))
                .renderVideo(phases.size(), directory.resolve("squats.mp4")));
    }

    private static Map<String, Clip> extractClips(Path video) {
        return Map.of(
                "camera",
                Clip.ofRecording(FeatureExtractor.extract(
                        VideoFixtures.toMediaFile(video),
                        PersonAnnotations.NONE,
                        TaskContext.of(new ParallelExecutor(1)))));
    }
}
