package dev.polyview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.Prerequisites;
import dev.polyview.testsupport.PublicDatasets;
import dev.polyview.testsupport.StreamFixture;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.VideoDatasetFixture;
import java.io.IOException;
import java.net.JarURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bytedeco.javacpp.Loader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Runs the manual's examples from the release archive, in a path with a space, as an unprivileged user. */
class DocumentationExamplesIT {
    private static final Pattern BLOCK = Pattern.compile("(?s)```(sh|python|js)\\n(.*?)```");
    private static final Pattern SERVER_COMMAND = Pattern.compile("^\\S*polyview (run|serve)\\b");

    private final Path home = Files.setPosixFilePermissions(
            Files.createDirectory(ChildProcess.createWritableDirectory().resolve("my files")),
            PosixFilePermissions.fromString("rwxrwxrwx"));
    private final Map<String, String> environment = new HashMap<>(Map.of(
            "POLYVIEW_DATA_DIR",
            home + "/data",
            "JAVA_OPTS",
            "-Xmx2g",
            "PATH",
            home + "/polyview/bin:" + System.getenv("PATH")));
    private ChildProcess service;

    DocumentationExamplesIT() throws IOException {}

    @AfterEach
    void stop() {
        if (service != null) {
            service.close();
        }
    }

    @Test
    void documentedCommandsSucceedIncludingRunOnWholeFrames() throws IOException {
        Stream.of("curl", "python3", "node").forEach(Prerequisites::findProgram);
        unzip(ReleaseArchive.findFile().toString(), "-d", home.toString());
        Files.createSymbolicLink(home.resolve("bin"), home.resolve("polyview/bin"));
        VideoDatasetFixture.renderDataset(home.resolve("exercises"));
        VideoDatasetFixture.CAMERAS.forEach(
                camera -> VideoDatasetFixture.renderWave(camera, home.resolve(camera.viewName() + ".mp4")));

        writeSensorFiles();
        installFfmpeg();
        StringBuilder output = new StringBuilder();
        for (String page : List.of("README.md", "docs/tutorial.md", "docs/api.md", "docs/continuous.md")) {
            for (MatchResult block :
                    BLOCK.matcher(Files.readString(Path.of(page))).results().toList()) {
                output.append(runCodeBlock(block.group(1), block.group(2)));
            }
        }

        assertThat(output)
                .contains("#/evaluations/", "The gate passed", "WEBVTT", "\"label\":\"wave\"", "wave 0.", "push from ")
                .containsPattern("segment .* s  push")
                .containsPattern("state .* s  wave");
        environment.put("WEIZMANN", PublicDatasets.getDirectory("weizmann").toString());
        assertThat(startShell("polyview run \"$WEIZMANN\"").assertExitCode(0))
                .containsPattern("Accuracy: (9[7-9]|100)")
                .contains("weizmann@1");
    }

    private void writeSensorFiles() throws IOException {
        for (SyntheticSensorData.Gesture gesture : SyntheticSensorData.of(5, 2)) {
            Path directory = Files.createDirectories(home.resolve("gestures").resolve(gesture.actorName()));
            Files.write(
                    directory.resolve("%s_%d_wrist.csv".formatted(gesture.label(), gesture.repetition())),
                    ImportArchiveBuilder.toCsv(gesture.generateFrames("wrist")));
        }
        Files.write(home.resolve("session.csv"), ImportArchiveBuilder.toCsv(StreamFixture.generateFrames("wrist", 3)));
    }

    /** Extracts the program and its libraries from the jar that has them for this platform. */
    private void installFfmpeg() throws IOException {
        String entryDirectory = "org/bytedeco/ffmpeg/" + Loader.getPlatform();
        JarURLConnection jar = (JarURLConnection)
                ClassLoader.getSystemResource(entryDirectory + "/ffmpeg").openConnection();
        Path directory = home.resolve("ffmpeg");
        unzip("-j", jar.getJarFile().getName(), entryDirectory + "/*", "-d", directory.toString());
        Path script = Files.writeString(
                home.resolve("polyview/bin/ffmpeg"),
                "#!/bin/sh\nLD_LIBRARY_PATH='%s' exec '%<s/ffmpeg' \"$@\"\n".formatted(directory));
        for (Path program : List.of(script, directory.resolve("ffmpeg"))) {
            Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwxr-xr-x"));
        }
    }

    private static void unzip(String... arguments) throws IOException {
        new ChildProcess(
                        Stream.concat(
                                        Stream.of(
                                                Prerequisites.findProgram("unzip")
                                                        .toString(),
                                                "-q"),
                                        Stream.of(arguments))
                                .toList(),
                        Map.of())
                .assertExitCode(0);
    }

    private String runCodeBlock(String language, String code) throws IOException {
        if (language.equals("js")) {
            Files.writeString(home.resolve("example.mjs"), code);
            return startShell("node example.mjs").assertExitCode(0);
        }
        if (language.equals("python")) {
            return startShell("python3 '%s'"
                            .formatted(Files.writeString(home.resolve("example.py"), code)
                                    .getFileName()))
                    .assertExitCode(0);
        }
        if (service != null || !SERVER_COMMAND.matcher(code).find()) {
            return startShell(code).assertExitCode(0);
        }
        service = startShell("exec " + code);
        environment.put("POLYVIEW_URL", service.waitForApi().address.toString());
        service.awaitOutput(Pattern.compile("once=pv_"));
        return service.readOutput();
    }

    private ChildProcess startShell(String script) throws IOException {
        environment.put("HERE", home.toString());
        return new ChildProcess(
                ChildProcess.asUnprivilegedUser("bash", "-euo", "pipefail", "-c", "cd \"$HERE\"\n" + script),
                environment);
    }
}
