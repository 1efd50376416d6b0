package dev.polyview;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class ReleaseArchiveIT {
    @Test
    void jarContainsExactlyThePinnedWeights() throws IOException {
        try (FileSystem archive = FileSystems.newFileSystem(ReleaseArchive.findFile());
                FileSystem jar = FileSystems.newFileSystem(archive.getPath("polyview/polyview.jar"));
                Stream<Path> files = Files.list(jar.getPath("pose"))) {
            String pom = Files.readString(Path.of("pom.xml"));

            assertThat(files)
                    .hasSize(2)
                    .contains(jar.getPath("pose/pose_detection.tflite"))
                    .allSatisfy(file -> assertThat(pom).contains(DigestUtils.sha256Hex(Files.readAllBytes(file))));
        }
    }

    @Test
    void archiveAndJarContainTheLicenseOfTheWeights() throws IOException {
        String packageVersion = JsonMapper.shared()
                .readTree(Path.of("package.json"))
                .required("dependencies")
                .required("@mediapipe/pose")
                .asString();

        try (FileSystem archive = FileSystems.newFileSystem(ReleaseArchive.findFile());
                FileSystem jar = FileSystems.newFileSystem(archive.getPath("polyview/polyview.jar"))) {
            for (Path directory : List.of(archive.getPath("polyview/licenses"), jar.getPath("META-INF/licenses"))) {
                assertThat(Files.readString(directory.resolve("mediapipe-pose/LICENSE")))
                        .contains("Apache License", "Version 2.0", "END OF TERMS AND CONDITIONS");
                assertThat(Files.readString(directory.resolve("mediapipe-pose/NOTICE")))
                        .contains("Google", "MediaPipe BlazePose", "@mediapipe/pose " + packageVersion);
            }
        }
    }
}
