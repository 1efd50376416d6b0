package dev.polyview.engine.descriptor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.demo.Action;
import dev.polyview.demo.CameraMotion;
import dev.polyview.demo.SceneActor;
import dev.polyview.demo.SyntheticScene;
import dev.polyview.demo.SyntheticSequence;
import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.testsupport.SceneImages;
import dev.polyview.testsupport.VideoFixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.ejml.dense.row.NormOps_FDRM;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrackedVideoExtractorTest {
    private static final int FRAME_COUNT = 40;
    private static final TaskContext CONTEXT = TaskContext.of(new ParallelExecutor(4));

    @TempDir
    Path directory;

    @Test
    void shakeChangesEachTermLessThanAnotherActionDoes() {
        FrameFeatures steady = extractFeatures(renderAction(Action.WAVE, 0));
        FrameFeatures shaken = extractFeatures(renderAction(Action.WAVE, 5));
        FrameFeatures otherAction = extractFeatures(renderAction(Action.SQUAT, 0));

        for (VideoTerm term : VideoTerm.ALL) {
            assertThat(computeDistance(steady, shaken, term))
                    .as("%s", term)
                    .isLessThan(0.85f * computeDistance(steady, otherAction, term));
        }
    }

    @Test
    void resultIsIdenticalOnOneThreadAndOnSeveral() {
        Path video = renderAction(Action.CLAP, 2);

        byte[] expected = FeatureExtractor.extract(
                        VideoFixtures.toMediaFile(video),
                        PersonAnnotations.NONE,
                        TaskContext.of(new ParallelExecutor(1)))
                .bytes();

        assertThat(CONTEXT.map(2, _ -> extractFeatures(video).bytes()))
                .allSatisfy(bytes -> assertThat(bytes).isEqualTo(expected));
    }

    @Test
    void frozenCameraGivesConstantFeatures() throws IOException {
        byte[] gray = SceneImages.render(
                        new SyntheticScene(SceneImages.SIZE).withSubject(SceneActor.createStanding(1)), 0)
                .planes()
                .getFirst();

        Clip clip = Clip.ofRecording(extractFeatures(VideoFixtures.writeY4m(
                directory.resolve("frozen.y4m"), SceneImages.SIZE, 25, Collections.nCopies(FRAME_COUNT, gray))));

        assertThat(clip.findPerson()).isEqualTo(PersonPresence.FOUND);
        assertThat(clip.isConstant()).isTrue();
    }

    @Test
    void recordsWhichPartShowsPerson() {
        Path video = new SyntheticScene(SceneImages.SIZE)
                .withSubject(SceneActor.createWalking(1, 25, 0, 3))
                .renderVideo(50, directory.resolve("exit.mp4"));

        for (FrameFeatures features : List.of(
                extractFeatures(video),
                FeatureExtractor.extractRadial(VideoFixtures.toMediaFile(video), PersonAnnotations.NONE, CONTEXT))) {
            assertThat(new Clip(features, new TimeRange(0.0, 0.6, null, null)).findPerson())
                    .isEqualTo(PersonPresence.FOUND);
            assertThat(new Clip(features, new TimeRange(1.2, 2.0, null, null)).findPerson())
                    .isEqualTo(PersonPresence.NOT_FOUND);
        }
    }

    private Path renderAction(Action action, int shakePixels) {
        return new SyntheticScene(SceneImages.SIZE)
                .withSubject(SceneActor.createPerforming(new SyntheticSequence(1, action, 1)))
                .withCameraMotion(shakePixels == 0 ? _ -> CameraMotion.NONE : CameraMotion.createShake(shakePixels))
                .renderVideo(FRAME_COUNT, directory.resolve(action + "-" + shakePixels + ".mp4"));
    }

    private static FrameFeatures extractFeatures(Path video) {
        return FeatureExtractor.extract(VideoFixtures.toMediaFile(video), PersonAnnotations.NONE, CONTEXT);
    }

    private static float computeDistance(FrameFeatures first, FrameFeatures second, VideoTerm term) {
        Function<FrameFeatures, FMatrixRMaj> toDescriptors =
                features -> VideoTerm.computeDescriptors(List.of(term), features.decodeFrames(0, FRAME_COUNT), 25)
                        .offsets();
        return NormOps_FDRM.normF(
                CommonOps_FDRM.subtract(toDescriptors.apply(first), toDescriptors.apply(second), null));
    }
}
