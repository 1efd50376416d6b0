package dev.polyview.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ImportOptionsTest {
    private final String dataset = TestFiles.generateName();

    @Test
    void directoryAndItsZipImportTheSameSequences() throws IOException {
        ImportArchiveBuilder zip = ImportArchiveBuilder.of(SyntheticSensorData.of(2, 1));
        Path directory = TestFiles.createDirectory();
        Files.write(directory.resolve("manifest.csv"), zip.manifest);
        for (Map.Entry<String, byte[]> file : zip.files.entrySet()) {
            Files.createDirectories(directory.resolve(file.getKey()).getParent());
            Files.write(directory.resolve(file.getKey()), file.getValue());
        }

        assertThat(importSource(directory).get("added").asInt()).isEqualTo(6);
        assertThat(importSource(zip.write()).get("skipped").asInt()).isEqualTo(6);
    }

    private JsonNode importSource(Path source) throws IOException {
        ImportOptions options = new ImportOptions();
        options.source = source;
        options.dataset = dataset;
        return new ImportClient(options, SharedTestServer.getClient().client, new ConsoleOutput())
                .importArchive(options.openSource(), false);
    }
}
