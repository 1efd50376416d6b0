package dev.polyview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PaperIT {
    @Test
    void csvFilesMatchTheApiReports() throws IOException, InterruptedException {
        ImportArchiveBuilder zip = ImportArchiveBuilder.of(SyntheticSensorData.of(3, 3));
        Path directory = TestFiles.createDirectory();
        for (Map.Entry<String, byte[]> file : zip.files.entrySet()) {
            FileUtils.writeByteArrayToFile(directory.resolve(file.getKey()).toFile(), file.getValue());
        }
        Files.write(directory.resolve("manifest.csv"), zip.manifest);

        try (ChildProcess paper = new ChildProcess(
                Map.of(), "paper", directory.toString(), "--restarts", "2", "--out", directory.toString())) {
            assertThat(paper.process.waitFor()).as(paper.readOutput()).isZero();
        }

        JsonNode api = SharedTestServer.getClient()
                .runJob(
                        "/v1/evaluations",
                        "{'dataset': '%s', 'recipe': {'preset': 'paper-kcca'}, 'restarts': 2}",
                        SharedTestServer.getClient().importAsNewDataset(zip.write()));
        assertThat(Files.readAllLines(directory.resolve("table-1.csv")))
                .hasSize(1 + 6 * 3)
                .contains("KCCA all,median," + api.get("median") + ",0.85");
        assertThat(Files.readAllLines(directory.resolve("figure-4.csv"))).hasSize(1 + 6 * 3 * 2);
        assertThat(Files.readAllLines(directory.resolve("figure-3.csv")))
                .anyMatch(line -> line.startsWith("CCA 1+2,actor-1-push-1,push,0,"));
    }
}
