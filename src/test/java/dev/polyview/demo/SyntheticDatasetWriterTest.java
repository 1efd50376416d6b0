package dev.polyview.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.polyview.engine.io.video.FrameSize;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.javacv.FFmpegFrameGrabber;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class SyntheticDatasetWriterTest {
    private static final List<SyntheticSequence> SEQUENCES =
            List.of(new SyntheticSequence(1, Action.JUMPING_JACK, 1), new SyntheticSequence(2, Action.KICK, 3));

    static final List<Framing> FRAMINGS = List.of(Framing.FULL_FRAME, Framing.TIGHT_CROP);

    @TempDir
    Path tempDirectory;

    @ParameterizedTest
    @FieldSource("FRAMINGS")
    void writesManifestAndClipsWithExpectedSizesAndFrameCounts(Framing framing) throws IOException {
        Path zipFile = tempDirectory.resolve("set.zip");
        List<Integer> progress = new ArrayList<>();
        SyntheticDatasetWriter.writeArchive(SEQUENCES, framing, zipFile, progress::add);

        assertThat(progress).containsExactly(1, 2);
        try (FileSystem archive = FileSystems.newFileSystem(zipFile)) {
            assertThat(Files.readAllLines(archive.getPath("manifest.csv")))
                    .hasSize(7)
                    .startsWith(
                            "sequence,actor,label,view,file",
                            "actor-1-jumping-jack-1,actor-1,jumping-jack,front,actor-1-jumping-jack-1-front.mp4");
            for (SyntheticSequence sequence : SEQUENCES) {
                for (CameraPosition camera : CameraPosition.values()) {
                    String name = sequence.getClipFileName(camera);
                    Path clip = Files.copy(archive.getPath(name), tempDirectory.resolve(name));
                    assertThat(countDecodedFrames(clip, framing.size()))
                            .isEqualTo(ActorAnimation.of(sequence).frameCount());
                }
            }
        }
    }

    @Test
    void writesIdenticalArchivesForIdenticalSequences() {
        SyntheticDatasetWriter.writeArchive(SEQUENCES, Framing.TIGHT_CROP, tempDirectory.resolve("first.zip"), _ -> {});
        SyntheticDatasetWriter.writeArchive(
                SEQUENCES, Framing.TIGHT_CROP, tempDirectory.resolve("second.zip"), _ -> {});
        assertThat(tempDirectory.resolve("first.zip")).hasSameBinaryContentAs(tempDirectory.resolve("second.zip"));
    }

    @Test
    void usesProportionsPerActorAndMotionStylePerSequence() {
        List<SyntheticSequence> sequences = SyntheticDatasetWriter.createSequences(2, List.of(Action.values()));
        assertThat(sequences).hasSize(12);
        assertThat(sequences.stream()
                        .map(sequence -> ActorAnimation.of(sequence).proportions())
                        .distinct())
                .hasSize(2);
        assertThat(sequences.stream()
                        .map(sequence -> ActorAnimation.of(sequence).style()))
                .doesNotHaveDuplicates();
    }

    @Test
    void includesPathInExceptionWhenVideoCannotBeWritten() {
        Path file = tempDirectory.resolve("missing/clip.mp4");
        assertThatThrownBy(() -> SEQUENCES.getFirst().renderVideo(CameraPosition.FRONT, Framing.TIGHT_CROP, file))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining(file.toString());
    }

    private static int countDecodedFrames(Path clip, FrameSize expectedSize) throws IOException {
        try (FFmpegFrameGrabber video = new FFmpegFrameGrabber(clip.toFile())) {
            video.start();
            assertThat(new FrameSize(video.getImageWidth(), video.getImageHeight()))
                    .isEqualTo(expectedSize);
            assertThat(video.getFrameRate()).isEqualTo(25);
            int frameCount = 0;
            while (video.grabImage() != null) {
                frameCount++;
            }
            return frameCount;
        }
    }
}
