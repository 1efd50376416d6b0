package dev.polyview.service.imports;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static dev.polyview.testsupport.WaveTables.generateNoise;
import static dev.polyview.testsupport.WaveTables.toTimedCsv;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.TestFiles;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Imports whose result depends on what the dataset already contains, or on whether it exists. */
class ReimportTest {
    private final ApiTestClient api = SharedTestServer.getClient();
    private final String dataset = TestFiles.generateName();
    private final String path = "/v1/datasets/" + dataset;

    @Test
    void dryRunAndFailedImportCreateNoDataset() {
        ImportArchiveBuilder zip = createLabelledArchive("wave", "clap");
        ImportArchiveBuilder corrupt = createLabelledArchive("wave", "clap");
        corrupt.files.clear();

        assertProblem(404, () -> importArchive(zip, "dryRun=true"));
        assertThat(importArchive(zip, "create=true&dryRun=true").get("added").asInt())
                .isEqualTo(2);
        assertProblem(422, () -> importArchive(corrupt, "create=true"));
        assertProblem(404, () -> api.get(path));
        importArchive(zip, "create=true");

        assertThat(api.get(path).get("sequenceCount").asInt()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"wave, Wave", "sit down, sit_down", "sit down, SitDown"})
    void similarLabelsAreRejectedWithoutAPolicy(String first, String second) {
        ImportArchiveBuilder zip = createLabelledArchive(first, second);

        assertProblem(422, () -> importArchive(zip, "create=true"))
                .contains("'" + first + "'", "'" + second + "'", "similarLabels=merge", "similarLabels=keep");
        importArchive(zip, "create=true&similarLabels=keep");
        assertThat(api.get(path + "/health").at("/similarLabels/0")).hasSize(2);
        assertThat(importArchive(zip, "").get("skipped").asInt()).isEqualTo(2);
        importArchive(zip, "replace=true&similarLabels=merge");

        assertThat(toStrings(api.get(path).get("labels"))).containsExactly(first);
        assertProblem(
                        422,
                        () -> api.upload(
                                dataset,
                                "new",
                                "a0",
                                second,
                                Map.of("imu", TestFiles.createFile("new.csv", zip.files.get("0.csv")))))
                .contains("similarLabels");
        assertProblem(422, () -> api.post(path + "/edits", "{'sequences': ['s1'], 'label': '%s'}", second))
                .contains("similarLabels");
    }

    @Test
    void distinctNumericLabelsAndARespellingOfAllSequencesAreAccepted() {
        importArchive(createLabelledArchive("1", "-1", "01", "wave"), "create=true");
        importArchive(createLabelledArchive("1", "-1", "01", "Wave"), "replace=true");

        assertThat(toStrings(api.get(path).get("labels"))).containsExactlyInAnyOrder("1", "-1", "01", "Wave");
    }

    @Test
    void correctedFrameLabelsReplaceAllSpansOfTheirRecording() {
        importArchive(
                createSplitArchive("0\n".repeat(100) + "clap\n".repeat(100) + "jump\n".repeat(100)), "create=true");
        api.upload(
                dataset,
                "take-000150",
                "a0",
                "unrelated",
                Map.of(
                        "imu",
                        TestFiles.createFile(
                                "other.csv", toTimedCsv(0, generateNoise(20, 2)).getBytes(UTF_8))));
        ImportArchiveBuilder corrected =
                createSplitArchive("0\n".repeat(102) + "wave\n".repeat(98) + "jump\n".repeat(100));

        assertProblem(409, () -> importArchive(corrected, "idle=0")).contains("take-000100", "replace=true");
        JsonNode report = importArchive(corrected, "idle=0&replace=true");

        assertThat(report.get("removed").asInt()).isEqualTo(2);
        assertThat(toStrings(api.get(path + "/sequences").get("items"), "label"))
                .containsExactly("wave", "unrelated", "jump");
    }

    @Test
    void labelOfOneFrameBecomesASequence() {
        importArchive(createSplitArchive("sit\n".repeat(150) + "tap\n" + "jump\n".repeat(149)), "create=true");

        assertThat(toStrings(api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset)
                        .get("labels")))
                .containsExactly("jump", "sit", "tap");
    }

    private JsonNode importArchive(ImportArchiveBuilder zip, String query) {
        return api.waitForResult(api.client.postZip(path + "/imports?" + query, zip.write()));
    }

    private static ImportArchiveBuilder createLabelledArchive(String... labels) {
        ImportArchiveBuilder zip = new ImportArchiveBuilder();
        for (int index = 0; index < labels.length; index++) {
            zip.files.put(
                    index + ".csv", toTimedCsv(0, generateNoise(20, index)).getBytes(UTF_8));
            zip.manifest.add("s%d,a0,%s,imu,%1$d.csv".formatted(index, labels[index]));
        }
        return zip;
    }

    private static ImportArchiveBuilder createSplitArchive(String frameLabels) {
        ImportArchiveBuilder zip = new ImportArchiveBuilder();
        zip.manifest.set(0, "sequence,actor,view,file,labels");
        zip.manifest.add("take,a0,imu,take.csv,labels.txt");
        zip.files.put("take.csv", toTimedCsv(0, generateNoise(300, 1)).getBytes(UTF_8));
        zip.files.put("labels.txt", frameLabels.getBytes(UTF_8));
        return zip;
    }
}
