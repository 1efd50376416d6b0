package dev.polyview.testsupport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.polyview.client.DirectoryArchiver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Builds an import archive, whose files and manifest a test can corrupt before writing it. */
public final class ImportArchiveBuilder {
    public final Map<String, byte[]> files = new LinkedHashMap<>();
    public final List<String> manifest = new ArrayList<>(List.of("sequence,actor,label,view,file"));

    /** Stores the ankle view as NumPy, and the wrist view as CSV. */
    public static ImportArchiveBuilder of(List<SyntheticSensorData.Gesture> gestures) {
        ImportArchiveBuilder zip = new ImportArchiveBuilder();
        for (SyntheticSensorData.Gesture gesture : gestures) {
            zip.add(gesture, "ankle", ".npy", NpyFiles.encode(gesture.generateFrames("ankle")));
            zip.add(gesture, "wrist", ".csv", toCsv(gesture.generateFrames("wrist")));
        }
        return zip;
    }

    /** The directory must contain a manifest. */
    public static Path ofDirectory(Path directory) throws IOException {
        Path zip = TestFiles.createDirectory().resolve("recordings.zip");
        new DirectoryArchiver(directory, true).writeTo(Files.newOutputStream(zip));
        return zip;
    }

    public static byte[] toCsv(double[][] frames) {
        return Arrays.stream(frames)
                .map(frame -> Arrays.stream(frame).mapToObj(Double::toString).collect(Collectors.joining(",")))
                .collect(Collectors.joining("\n", "x,y,z,w\n", "\n"))
                .getBytes(UTF_8);
    }

    public void add(SyntheticSensorData.Gesture gesture, String view, String extension, byte[] content) {
        String file = view + "/" + gesture.name() + extension;
        files.put(file, content);
        manifest.add(String.join(",", gesture.name(), gesture.actorName(), gesture.label(), view, file));
    }

    public Path write() {
        Map<String, byte[]> entries = new LinkedHashMap<>(files);
        if (!manifest.isEmpty()) {
            entries.put("manifest.csv", String.join("\n", manifest).getBytes(UTF_8));
        }
        return TestFiles.createFile("recordings.zip", ZipFixtures.of(entries));
    }
}
