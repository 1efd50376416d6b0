package dev.polyview.service.retention;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.TestDatabase;
import dev.polyview.testsupport.TestFiles;
import dev.polyview.testsupport.WaveTables;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ErasedActorTest {
    private final long seedOffset = 1_000_000L * TestFiles.generateName().hashCode();
    private final ApiTestClient api = SharedTestServer.getClient();
    private final ImportArchiveBuilder zip = createArchive(2);
    private final String dataset = api.importAsNewDataset(zip.write());
    private final String path = "/v1/datasets/" + dataset;

    @Test
    void importsSkipTheActorAndTheRecordingsUntilAnAdminRestoresThem() {
        eraseActor();
        ImportArchiveBuilder renamed = createArchive(2);
        renamed.manifest.replaceAll(row -> row.replace(",a1,", ",renamed,"));

        JsonNode withNewTakes = api.importInto(dataset, createArchive(3).write());
        assertThat(withNewTakes.get("erased").asInt()).isEqualTo(6);
        assertThat(withNewTakes.get("warnings").toString()).contains("erased").doesNotContain("a1");
        assertThat(api.importInto(dataset, renamed.write()).get("erased").asInt())
                .isEqualTo(4);
        assertThat(toStrings(api.get(path).get("actors"))).containsExactly("a0", "a2");
        await().until(() -> !TestDatabase.containsBlob(zip.files.get("a1-l0-0.csv")));

        assertProblem(
                403,
                () -> api.withKey("'scopes': ['write']")
                        .client
                        .postZip(path + "/imports?restoreActors=a1", zip.write()));
        assertThat(api.waitForResult(api.client.postZip(path + "/imports?restoreActors=a1", zip.write()))
                        .get("added")
                        .asInt())
                .isEqualTo(4);
        assertThat(api.importInto(dataset, createArchive(3).write())
                        .get("added")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void otherActorsInTheSameLongRecordingAreStillImported() {
        ImportArchiveBuilder shared = new ImportArchiveBuilder();
        shared.files.put(
                "long.csv",
                WaveTables.toTimedCsv(0, WaveTables.generateNoise(200, 1)).getBytes(UTF_8));
        shared.manifest.set(0, "sequence,actor,label,view,file,start,end");
        shared.manifest.add("first,a1,l0,imu,long.csv,0,2");
        api.importInto(dataset, shared.write());
        eraseActor();
        shared.manifest.add("second,a2,l0,imu,long.csv,2,4");

        JsonNode report = api.importInto(dataset, shared.write());

        assertThat(List.of(report.get("added").asInt(), report.get("erased").asInt()))
                .containsExactly(1, 1);
    }

    @Test
    void storedReportsNoLongerNameTheActor() {
        JsonNode evaluation = api.runJob(
                "/v1/evaluations",
                "{'dataset': '%s', 'protocol': {'testActors': ['a1', 'a2']}, 'gate': {'worstActor': 1}}",
                dataset);
        JsonNode comparison = api.runJob(
                "/v1/comparisons",
                "{'dataset': '%s', 'candidates': [{'recipe': {'preset': 'cca'}}, {'recipe': {'preset': 'default'}}]}",
                dataset);
        zip.files.put("notes/a1_consent.txt", new byte[1]);
        JsonNode dryRun = api.client.postZip(path + "/imports?dryRun=true", zip.write());
        api.waitForResult(dryRun);
        zip.files.remove("a1-l0-0.csv");
        JsonNode failedJob = api.client.postZip(path + "/imports", zip.write());
        assertProblem(422, () -> api.waitForResult(failedJob));
        String evaluationPath = "/v1/evaluations/" + evaluation.get("id").asString();
        List<String> reportPaths = List.of(
                evaluationPath,
                evaluationPath + "/rows",
                "/v1/comparisons/" + comparison.get("id").asString(),
                comparison.at("/candidates/0/evaluation").asString(),
                path + "/imports/" + dryRun.get("id").asString());
        String actorName = "(?<![0-9a-z])a1(?![0-9a-z])";
        assertThat(reportPaths)
                .allSatisfy(report -> assertThat(api.get(report).toString()).containsPattern(actorName));

        eraseActor();

        assertThat(reportPaths)
                .allSatisfy(report -> assertThat(api.get(report).toString())
                        .doesNotContainPattern(actorName)
                        .contains("a2"));
        assertThat(api.get("/v1/jobs/" + failedJob.get("id").asString())
                        .get("error")
                        .toString())
                .contains("missing")
                .doesNotContainPattern(actorName);
        assertThat(api.get(evaluationPath).findValues("accuracy")).isEqualTo(evaluation.findValues("accuracy"));
    }

    private void eraseActor() {
        api.post("/v1/erasures", "{'dataset': '%s', 'actor': 'A1'}", dataset);
    }

    /** Each test has its own files, so that no other dataset retains them. */
    private ImportArchiveBuilder createArchive(int takeCount) {
        return WaveTables.createArchive(
                3,
                2,
                takeCount,
                take -> WaveTables.toTimedCsv(0, WaveTables.generateWave(take.label(), 40, take.seed() + seedOffset)));
    }
}
