package dev.polyview.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.polyview.engine.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectoryArchiverTest {
    private static final String MANIFEST = "sequence,actor,label,view,file\none,ann,wave,wrist,A.csv\n";

    @TempDir
    Path directory;

    @TempDir
    Path outputDirectory;

    @Test
    void shallowestManifestSelectsTheFiles() throws IOException {
        createFiles("set/manifest.csv", "set/a.csv", "set/b.csv", "set/old/manifest.csv");

        assertThat(listArchivedNames(true)).containsExactly("set/a.csv", "set/manifest.csv");
    }

    @Test
    void rejectsTwoManifestsAtTheSameDepth() throws IOException {
        createFiles("monday/manifest.csv", "monday/a.csv", "tuesday/manifest.csv", "tuesday/a.csv");

        assertThatThrownBy(() -> new DirectoryArchiver(directory, true))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("several manifests, [monday/manifest.csv, tuesday/manifest.csv]");
    }

    @Test
    void skipsIgnoredFilesAndDirectories() throws IOException {
        createFiles("ann/wave.csv", "ann/Thumbs.db", "ann/.notes", "@eaDir/wave.csv", ".venv/settings");
        Files.createSymbolicLink(directory.resolve(".venv/loop"), directory);
        Files.createSymbolicLink(directory.resolve(".loop"), directory);

        assertThat(listArchivedNames(false)).containsExactly("ann/wave.csv");
    }

    private void createFiles(String... names) throws IOException {
        for (String name : names) {
            Files.createDirectories(directory.resolve(name).getParent());
            Files.writeString(directory.resolve(name), MANIFEST);
        }
    }

    private List<String> listArchivedNames(boolean byManifest) throws IOException {
        Path file = outputDirectory.resolve("output.zip");
        new DirectoryArchiver(directory, byManifest).writeTo(Files.newOutputStream(file));
        try (ZipFile zip = new ZipFile(file.toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }
}
