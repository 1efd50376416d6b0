package dev.polyview.engine.tracking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.demo.Action;
import dev.polyview.demo.CameraMotion;
import dev.polyview.demo.SceneActor;
import dev.polyview.demo.SyntheticScene;
import dev.polyview.demo.SyntheticSequence;
import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.io.annotation.MaskFile;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.testsupport.SceneImages;
import dev.polyview.testsupport.VideoFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PersonTrackerTest {
    @TempDir
    Path directory;

    private final SyntheticScene scene = new SyntheticScene(SceneImages.SIZE);

    @Test
    void followsSubjectPastBystanderUnderShakeAndZoom() {
        scene.withSubject(SceneActor.createPerforming(new SyntheticSequence(1, Action.SQUAT, 1)))
                .withBystander(SceneActor.createWalking(2, 70, -2, 2))
                .withCameraMotion(CameraMotion.createShake(5))
                .withCameraMotion(CameraMotion.createZoom(1.003));

        List<TrackedFrame> frames = trackScene(70);

        // The landmarks are less accurate at the bottom of the squat, but never those of the bystander.
        DoubleSummaryStatistics errors =
                frames.stream().mapToDouble(this::computeJointError).summaryStatistics();
        assertThat(errors.getCount()).isEqualTo(70);
        assertThat(errors.getAverage()).isLessThan(0.05);
        assertThat(errors.getMax()).isLessThan(0.3);
    }

    @Test
    void ignoresBystanderWhileSubjectIsAwayAndFindsSubjectAgain() {
        scene.withSubject(SceneActor.createWalking(1, 40, 0, 0, 3.2, 0))
                .withBystander(SceneActor.createStanding(2).translate(-2, 0));

        List<TrackedFrame> frames = trackScene(125);

        assertThat(frames.subList(76, 85)).allMatch(frame -> frame.subject() == null);
        assertThat(Stream.concat(frames.subList(0, 55).stream(), frames.subList(105, 125).stream()))
                .allSatisfy(frame -> assertThat(computeJointError(frame)).isLessThan(0.15));
    }

    @Test
    void followsSubjectBehindPillar() {
        scene.withSubject(SceneActor.createWalking(3, 75, -1.6, 1.6)).withPillar(0, 0.6);

        assertThat(trackScene(75))
                .allSatisfy(frame -> assertThat(frame.subject().cropWindow().centerX())
                        .isCloseTo(
                                scene.computeSubjectBox((int) frame.frameIndex())
                                        .centerX(),
                                within(15.0)));
    }

    @Test
    void nearerPersonWhoStaysBecomesSubject() {
        scene.withBystander(SceneActor.createStanding(2).translate(-2, 1))
                .withSubject(SceneActor.createWalking(1, 40, 4, 0));

        assertThat(computeJointError(trackScene(130).getLast())).isLessThan(0.1);
    }

    @Test
    void cropsWholeBodyOfLyingSubject() {
        scene.withSubject(SceneActor.createLying(1));
        Rect body = scene.computeSubjectBox(0);

        assertThat(trackScene(10))
                .allSatisfy(frame -> assertThat(
                                frame.subject().cropWindow().intersect(body).area())
                        .isGreaterThan(0.93 * body.area()));
    }

    @Test
    void usesWholeFrameOfEmptyRoom() {
        assertThat(trackScene(30))
                .allMatch(frame -> frame.subject() == null && frame.cropWindow().equals(Rect.of(SceneImages.SIZE)));
    }

    @Test
    void annotatedBoxesSelectSmallerPerson() throws IOException {
        scene.withBystander(SceneActor.createStanding(2).translate(0.8, -2.4))
                .withSubject(SceneActor.createStanding(1).translate(-1.5, 2));
        Rect box = scene.computeSubjectBox(0);
        Path boxes = Files.writeString(
                directory.resolve("boxes.csv"),
                "Frame;X1;Y1;X2;Y2\n0;%s;%s;%s;%s\n".formatted(box.left(), box.top(), box.right(), box.bottom()));

        List<TrackedFrame> frames = trackVideo(
                scene.renderVideo(20, directory.resolve("two.mp4")),
                new PersonAnnotations(null, VideoFixtures.toMediaFile(boxes)));

        assertThat(frames).allSatisfy(frame -> {
            assertThat(frame.subject().boundingBox().intersectionOverUnion(box)).isGreaterThan(0.99);
            assertThat(computeJointError(frame)).isLessThan(0.1);
        });
    }

    @Test
    void tracksScenesIndependentlyAcrossCut() throws IOException {
        List<byte[]> grayFrames = new ArrayList<>();
        for (int actor = 1; actor <= 2; actor++) {
            SyntheticScene shot = new SyntheticScene(SceneImages.SIZE)
                    .withSubject(SceneActor.createStanding(actor).translate(actor == 1 ? -1 : 1, 0));
            IntStream.range(0, 15)
                    .forEach(frame -> grayFrames.add(
                            SceneImages.render(shot, frame).planes().getFirst()));
        }

        List<TrackedFrame> frames = trackVideo(
                VideoFixtures.writeY4m(directory.resolve("joined.y4m"), SceneImages.SIZE, 25, grayFrames),
                PersonAnnotations.NONE);

        assertThat(frames)
                .filteredOn(frame -> frame.cameraMotion() == null)
                .map(TrackedFrame::frameIndex)
                .containsExactly(0L, 15L);
        assertThat(frames)
                .allSatisfy(frame -> assertThat(frame.cropWindow().centerX())
                        .isCloseTo(frame.frameIndex() < 15 ? 60 : 180, within(8.0)));
    }

    @ParameterizedTest
    @CsvSource({"48, 64, true", "96, 72, true", "96, 128, true", "128, 128, true", "128, 96, false", "120, 160, false"})
    void recognizesTightCropsBySize(int width, int height, boolean expected) {
        assertThat(PersonTracker.isTightCrop(new FrameSize(width, height), PersonAnnotations.NONE))
                .isEqualTo(expected);
    }

    private double computeJointError(TrackedFrame frame) {
        assertThat(frame.pose()).as("the pose in frame %d", frame.frameIndex()).isNotNull();
        return SceneImages.computeJointError(frame.pose(), scene, (int) frame.frameIndex());
    }

    private List<TrackedFrame> trackScene(int frameCount) {
        return trackVideo(scene.renderVideo(frameCount, directory.resolve("scene.mp4")), PersonAnnotations.NONE);
    }

    private static List<TrackedFrame> trackVideo(Path file, PersonAnnotations annotations) {
        List<TrackedFrame> frames = new ArrayList<>();
        try (VideoReader video = VideoReader.open(VideoFixtures.toMediaFile(file))) {
            PersonTracker.track(
                    video, annotations, /* needsColor= */ false, TaskContext.of(new ParallelExecutor(2)), frames::add);
        }
        return frames;
    }

    @Test
    void followsPoseAfterMasksEnd() throws IOException {
        scene.withSubject(SceneActor.createStanding(1));
        Rect box = scene.computeSubjectBox(0);
        byte[] mask = new byte[SceneImages.SIZE.pixelCount()];
        IntStream.range(0, mask.length)
                .filter(pixel -> box.contains(pixel % 240, pixel / 240))
                .forEach(pixel -> mask[pixel] = (byte) 255);
        Path masks = VideoFixtures.writeY4m(
                directory.resolve("mask.y4m"), SceneImages.SIZE, 25, Collections.nCopies(8, mask));

        List<TrackedFrame> frames = trackVideo(
                scene.renderVideo(24, directory.resolve("a.mp4")),
                new PersonAnnotations(MaskFile.of(masks, "mask.y4m", "a.mp4"), null));

        assertThat(frames)
                .allSatisfy(frame -> assertThat(computeJointError(frame)).isLessThan(0.1));
    }

    @Test
    void depthHasOneGainInKeyframesAndOtherFrames() throws IOException {
        Path archive = directory.resolve("depth.zip");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            for (int frame = 0; frame < 6; frame++) {
                // The farthest depth crosses a power of two after the first frame.
                int maxLevel = frame == 0 ? 255 : 258;
                zip.putNextEntry(new ZipEntry(frame + ".pgm"));
                zip.write(VideoFixtures.encodeImage(
                        (x, _, _) -> x < 0.5 ? 100 : maxLevel, SceneImages.SIZE, 0, /* isDepth= */ true));
            }
        }

        assertThat(trackVideo(archive, PersonAnnotations.NONE))
                .map(frame -> frame.grayPlane()[0])
                .containsOnly((byte) 100);
    }
}
