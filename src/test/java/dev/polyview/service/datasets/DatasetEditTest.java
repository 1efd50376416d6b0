package dev.polyview.service.datasets;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DatasetEditTest {
    private final ApiTestClient api = SharedTestServer.getClient();
    private final ImportArchiveBuilder zip = ImportArchiveBuilder.of(SyntheticSensorData.of(3, 1));

    @Test
    void relabelsReassignsAndRemovesSequences() {
        String dataset = "/v1/datasets/" + api.importAsNewDataset(zip.write());
        String edits = dataset + "/edits";
        assertThat(api.post(edits, "{'select': {'labels': ['push']}, 'label': 'shove'}")
                        .get("changed")
                        .asInt())
                .isEqualTo(3);
        api.post(edits, "{'select': {'actors': ['Actor-3']}, 'actor': 'ACTOR-2'}");
        assertThat(api.post(edits, "{'sequences': ['actor-1-swipe-1'], 'remove': true}")
                        .get("removed")
                        .asInt())
                .isEqualTo(1);

        assertProblem(422, () -> api.post(edits, "{'remove': true, 'select': {}}"))
                .contains("specify the sequences");
        assertProblem(422, () -> api.post(edits, "{'sequences': ['actor-1-push-1', 'typo'], 'remove': true}"))
                .contains("'typo'");
        assertProblem(422, () -> api.post(edits, "{'sequences': ['actor-1-push-1']}"))
                .contains("new label or actor");
        JsonNode edited = api.get(dataset);
        assertThat(toStrings(edited.get("labels"))).containsExactly("circle", "shove", "swipe");
        assertThat(toStrings(edited.get("actors"))).containsExactly("actor-1", "actor-2");
        assertThat(edited.get("sequenceCount").asInt()).isEqualTo(8);
        assertThat(edited.get("revision").asInt()).isEqualTo(4);
    }

    @Test
    void dryRunCountsAndExpectedRevisionRejectsStaleEdit() {
        String dataset = "/v1/datasets/" + api.importAsNewDataset(zip.write());
        String edits = dataset + "/edits";
        JsonNode original = api.get(dataset + "/sequences");
        String selection = "'select': {'actors': ['actor-1']}";

        assertThat(api.post(edits, "{%s, 'label': 'push', 'dryRun': true}", selection)
                        .get("changed")
                        .asInt())
                .isEqualTo(2);
        assertThat(api.post(edits, "{%s, 'remove': true, 'dryRun': true}", selection)
                        .get("removed")
                        .asInt())
                .isEqualTo(3);
        assertThat(api.get(dataset + "/sequences")).isEqualTo(original);
        assertThat(api.get(edits).get("items")).isEmpty();
        api.post(edits, "{'sequences': ['actor-2-push-1'], 'actor': 'actor-1', 'expectedRevision': 1}");
        assertProblem(409, () -> api.post(edits, "{%s, 'remove': true, 'expectedRevision': 1}", selection))
                .contains("revision 2", "expectedRevision is 1");
        assertThat(api.get(dataset).get("sequenceCount").asInt()).isEqualTo(9);
    }

    @Test
    void undoRestoresEachSequenceAfterItsFormerVersionIsPurged() {
        zip.manifest.replaceAll(
                row -> row + (row.startsWith("sequence,") ? ",visit" : "," + row.charAt("actor-".length())));
        String name = api.importAsNewDataset(zip.write());
        String dataset = "/v1/datasets/" + name;
        JsonNode original = api.get(dataset + "/sequences");
        String undo = applyEdit(
                dataset, "{'select': {'actors': ['actor-1', 'actor-2']}, 'label': 'push', 'actor': 'actor-2'}");
        await().until(() -> TestDatabase.SQL
                .sql("select count(*) = 9 from sequence join dataset d on d.id = dataset_id where d.name = ?")
                .param(name)
                .query(Boolean.class)
                .single());

        assertProblem(409, () -> api.post(undo.replace(name, api.createDataset()), "{}"));
        assertThat(api.post(undo, "{}").get("restored").asInt()).isEqualTo(5);
        assertThat(api.get(dataset + "/sequences")).isEqualTo(original);
        assertThat(api.get(dataset + "/edits").get("items")).isEmpty();
        assertProblem(409, () -> api.post(undo, "{}")).contains("has been undone");
    }

    @Test
    void undoSkipsAndCountsSequencesThatChangedLater() {
        String dataset = "/v1/datasets/" + api.importAsNewDataset(zip.write());
        String undo = applyEdit(dataset, "{'select': {'actors': ['actor-1']}, 'label': 'mistake'}");
        applyEdit(dataset, "{'sequences': ['actor-1-push-1'], 'label': 'shove'}");
        api.post(dataset + "/edits", "{'sequences': ['actor-1-swipe-1'], 'remove': true}");

        JsonNode edits = api.get(dataset + "/edits").get("items");
        assertThat(toStrings(edits, "label")).containsExactly("shove", "mistake");
        assertThat(toStrings(edits, "changed")).containsExactly("1", "3");
        assertThat(toStrings(edits, "restorable")).containsExactly("1", "1");
        assertThat(api.post(undo, "{}").get("skipped").asInt()).isEqualTo(2);
        assertThat(toStrings(api.get(dataset + "/sequences?actor=actor-1").get("items"), "label"))
                .containsExactly("circle", "shove");
    }

    @Test
    void undoAddsNoSecondSpellingOfActor() {
        String dataset = "/v1/datasets/" + api.importAsNewDataset(zip.write());
        String undo = applyEdit(dataset, "{'select': {'actors': ['actor-1']}, 'actor': 'ann'}");
        applyEdit(dataset, "{'sequences': ['actor-2-push-1'], 'actor': 'ACTOR-1'}");

        api.post(undo, "{}");
        assertThat(toStrings(api.get(dataset).get("actors"))).containsExactly("ACTOR-1", "actor-2", "actor-3");
    }

    @Test
    void undoCannotRestoreNameOfErasedActor() {
        String name = api.importAsNewDataset(zip.write());
        String undo = applyEdit("/v1/datasets/" + name, "{'sequences': ['actor-1-push-1'], 'actor': 'actor-2'}");
        api.post("/v1/erasures", "{'dataset': '%s', 'actor': 'Actor-1'}", name);

        assertProblem(409, () -> api.post(undo, "{}"));
    }

    /** Returns the path that undoes the edit. */
    private String applyEdit(String datasetPath, String json) {
        return "%s/edits/%s/undo"
                .formatted(
                        datasetPath,
                        api.post(datasetPath + "/edits", "%s", json).get("id").asString());
    }

    @Test
    void healthReportListsEachProblemUntilItIsFixed() {
        zip.files.put("dead.csv", "a,b\n1,5\n3,5\n2,5\n".getBytes(UTF_8));
        zip.manifest.addAll(
                List.of("odd,actor-2,clap,wrist,wrist/actor-1-push-1.csv", "odd,actor-2,clap,hip,dead.csv"));
        String dataset = "/v1/datasets/" + api.importAsNewDataset(zip.write());
        JsonNode health = api.get(dataset + "/health");
        assertThat(toStrings(health.get("duplicates"), "sameAs")).containsExactly("actor-1-push-1");
        assertThat(health.at("/duplicates/0/otherActor").asBoolean()).isTrue();
        assertThat(toStrings(health.get("missingViews"), "view")).containsExactly("ankle", "hip");
        assertThat(toStrings(health.get("deadColumns"), "column")).containsExactly("b");
        assertThat(toStrings(health.get("rareLabels"), "label")).containsExactly("clap");

        api.post(dataset + "/edits", "{'sequences': ['odd'], 'remove': true}");
        assertThat(api.get(dataset + "/health").valueStream().filter(JsonNode::isArray))
                .hasSize(7)
                .allMatch(JsonNode::isEmpty);
    }
}
