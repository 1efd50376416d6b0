package dev.polyview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.Prerequisites;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the build's checks in a copy of the build files, without the sources. */
class BuildIT {
    private final Path checkout = TestFiles.createDirectory();

    BuildIT() throws IOException {}

    @BeforeEach
    void copyBuildFiles() throws IOException {
        String command = "cp -R .mvn bin mvnw package.json package-lock.json pom.xml \"$0\"";
        new ChildProcess(List.of("sh", "-c", command, checkout.toString()), Map.of()).assertExitCode(0);
    }

    @ParameterizedTest
    @CsvSource({", none", "v8.17.0, v8.17.0", "v25.9.0, v25.9.0", "v26.0.0, v26.0.0 without npm"})
    void buildWithoutNode26PrintsOneMessage(String nodeVersion, String expectedFinding) throws IOException {
        Path programDirectory = TestFiles.createDirectory();
        for (String program : List.of("dirname", "grep", "locale", "readlink")) {
            Files.createSymbolicLink(programDirectory.resolve(program), Prerequisites.findProgram(program));
        }
        if (nodeVersion != null) {
            Files.setPosixFilePermissions(
                    Files.writeString(programDirectory.resolve("node"), "#!/bin/sh\necho " + nodeVersion),
                    PosixFilePermissions.fromString("rwx------"));
        }
        Map<String, String> environment =
                Map.of("PATH", programDirectory.toString(), "JAVA_HOME", System.getProperty("java.home"));

        for (String script : List.of("mvnw", "bin/polyview")) {
            assertThat(new ChildProcess(List.of(checkout.resolve(script).toString()), environment).assertExitCode(1))
                    .hasLineCount(1)
                    .contains("needs Node.js 26", "found " + expectedFinding + ".");
        }
    }

    @Test
    void rebuildReusesTheInstalledWeightsAndRejectsModifiedOnes() throws IOException {
        Path developmentTool = Files.createDirectories(checkout.resolve("node_modules/prettier"));

        processResources().assertExitCode(0);

        assertThat(developmentTool).isEmptyDirectory();
        assertThat(checkout.resolve("target/quick/classes/pose/pose_detection.tflite"))
                .isNotEmptyFile();

        try (Stream<Path> files = Files.list(checkout.resolve("target/npm/node_modules/@mediapipe/pose"))) {
            for (Path file : files.toList()) {
                Files.writeString(file, "modified");
            }
        }

        assertThat(processResources().assertExitCode(1))
                .containsPattern("sha256 hash of .*pose_detection\\.tflite was \\w+ but expected")
                .containsPattern("sha256 hash of .*pose_landmark_\\w+\\.tflite was \\w+ but expected");
    }

    private ChildProcess processResources() throws IOException {
        return new ChildProcess(
                List.of("./mvnw", "--batch-mode", "--file", checkout.toString(), "-Dquick", "process-resources"),
                Map.of());
    }
}
