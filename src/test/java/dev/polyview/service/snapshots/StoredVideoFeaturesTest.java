package dev.polyview.service.snapshots;

import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static dev.polyview.testsupport.FullFrameFixture.ACTIONS;
import static dev.polyview.testsupport.FullFrameFixture.TEST_ACTOR;
import static dev.polyview.testsupport.FullFrameFixture.TRAINING_ACTORS;
import static dev.polyview.testsupport.FullFrameFixture.getFrontVideo;
import static dev.polyview.testsupport.TestDatabase.SQL;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.polyview.demo.Action;
import dev.polyview.engine.descriptor.FeatureExtractor;
import dev.polyview.engine.descriptor.VideoTerm;
import dev.polyview.service.storage.BlobContent;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.FullFrameFixture;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.TestFiles;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Jobs on full-frame datasets that were imported with extractor version 1, which stored only the box term. */
class StoredVideoFeaturesTest {
    private static final String VERSION_1_KEY = "frames/1";
    private static final int BOX_FEATURE_COUNT = 384;
    private static final String CLIPS_OF_DATASET =
            "from clip join sequence on sequence.id = sequence_id join dataset on dataset.id = dataset_id where dataset.name = ?";

    private final ApiTestClient api = SharedTestServer.getClient();
    private final String dataset = TestFiles.generateName();

    @Test
    void currentFeaturesAreExtractedOnceAndRetainedUntilErasure() {
        // Features are shared between datasets, so these actors must not occur in another test.
        createVersion1Dataset(/* keepOriginals= */ true, List.of(21, 22, 23));
        List<String> fileHashes = findFileHashes("%");
        List<String> removedFileHashes = findFileHashes("actor-21-wave");
        List<String> erasedFileHashes = findFileHashes("actor-23-%");
        for (String hash : findCurrentFeatureHashes(fileHashes)) {
            SQL.sql("delete from blob_owner where hash = ?").param(hash).update();
            SQL.sql("delete from blob where hash = ?").param(hash).update();
        }
        assertThat(findCurrentFeatureHashes(fileHashes)).isEmpty();

        assertThat(trainAndGetFeatureCount()).isEqualTo(VideoTerm.STORED_FEATURE_COUNT);
        List<String> extractedHashes = findCurrentFeatureHashes(fileHashes);
        List<String> removedHashes = findCurrentFeatureHashes(removedFileHashes);
        List<String> erasedHashes = findCurrentFeatureHashes(erasedFileHashes);
        assertThat(extractedHashes).hasSize(6);

        // Without the content of the originals, a second extraction would fail the job.
        SQL.sql("delete from blob_chunk where hash in (:hashes)")
                .param("hashes", fileHashes)
                .update();
        assertThat(trainAndGetFeatureCount()).isEqualTo(VideoTerm.STORED_FEATURE_COUNT);

        api.post("/v1/datasets/" + dataset + "/edits", "{'sequences': ['actor-21-wave'], 'remove': true}");
        await().until(() -> countBlobs(removedHashes) == 0);
        assertThat(countBlobs(extractedHashes)).isEqualTo(5);

        // After the renaming, only the hashes of the recordings link the models to the actor.
        api.post("/v1/datasets/" + dataset + "/edits", "{'select': {'actors': ['actor-23']}, 'actor': 'renamed'}");
        JsonNode erasure = api.post("/v1/erasures", "{'dataset': '%s', 'actor': 'renamed'}", dataset);
        assertThat(countBlobs(erasedHashes)).isZero();
        assertThat(countBlobs(extractedHashes)).isEqualTo(3);
        assertThat(toStrings(erasure.get("models"))).containsExactly(dataset + "@1", dataset + "@2");
    }

    @Test
    void datasetWithoutOriginalsTrainsOnTheBoxTerm() {
        createVersion1Dataset(/* keepOriginals= */ false, TRAINING_ACTORS);

        assertThat(trainAndGetFeatureCount()).isEqualTo(BOX_FEATURE_COUNT);
        assertPredictsFullFrames();
    }

    @Test
    void datasetWithoutOriginalsTrainsOnClipsOfBothVersions() {
        createVersion1Dataset(/* keepOriginals= */ false, List.of(1));
        FullFrameFixture.uploadSequences(api, dataset, List.of(2, 3));

        assertThat(trainAndGetFeatureCount()).isEqualTo(VideoTerm.STORED_FEATURE_COUNT);
        assertPredictsFullFrames();
    }

    @Test
    void sameFileIsMatchedAcrossExtractorVersions() {
        createVersion1Dataset(/* keepOriginals= */ false, List.of(31, 32));
        trainAndGetFeatureCount();
        Map<String, Path> copy = Map.of("front", getFrontVideo(31, Action.WAVE));
        String otherDataset = api.createDataset();
        api.upload(otherDataset, "copy", "renamed", "wave", copy);
        api.upload(dataset, "copy", "renamed", "wave", copy);

        JsonNode duplicates = api.get("/v1/datasets/" + dataset + "/health").get("duplicates");
        JsonNode report = api.runJob("/v1/evaluations", "{'dataset': '%s', 'model': '%s'}", otherDataset, dataset);
        JsonNode erasure = api.post("/v1/erasures", "{'dataset': '%s', 'actor': 'renamed'}", otherDataset);

        assertThat(toStrings(duplicates, "sameAs")).containsExactly("actor-31-wave");
        assertThat(toStrings(report.at("/seen/sequences"))).containsExactly("copy");
        assertThat(toStrings(erasure.get("models"))).containsExactly(dataset + "@1");
    }

    private void assertPredictsFullFrames() {
        for (Action action : ACTIONS) {
            JsonNode prediction = api.predict(dataset, Map.of("front", getFrontVideo(TEST_ACTOR, action)));
            assertThat(prediction.get("label").asString()).isEqualTo(action.label());
            assertThat(prediction.get("unknown").asBoolean())
                    .as("%s", prediction)
                    .isFalse();
        }
    }

    private int trainAndGetFeatureCount() {
        return api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset)
                .at("/layout/views/0/columns/count")
                .asInt();
    }

    /** Uploads the actors' sequences, and points their clips at features in the format of version 1. */
    private void createVersion1Dataset(boolean keepOriginals, List<Integer> actors) {
        api.post("/v1/datasets", "{'name': '%s', 'keepOriginals': %s}", dataset, keepOriginals);
        FullFrameFixture.uploadSequences(api, dataset, actors);
        for (String hash : SQL.sql("select features_hash " + CLIPS_OF_DATASET)
                .param(dataset)
                .query(String.class)
                .list()) {
            byte[] features = selectBoxTerm(
                    SQL.sql("select string_agg(bytes, '' order by position) from blob_chunk where hash = ?")
                            .param(hash)
                            .query(byte[].class)
                            .single());
            for (String statement : List.of(
                    "insert into blob values (:newHash, length(:features)) on conflict do nothing",
                    "insert into blob_chunk values (:newHash, 0, :features) on conflict do nothing",
                    "insert into blob_owner select id, :newHash from dataset where name = :dataset",
                    "insert into frame_features select file_hash, replace(extractor, :currentKey, :version1Key), :newHash from frame_features where features_hash = :hash on conflict do nothing",
                    "update clip set features_hash = :newHash from sequence join dataset on dataset.id = dataset_id where sequence.id = sequence_id and dataset.name = :dataset and features_hash = :hash")) {
                SQL.sql(statement)
                        .params(Map.of(
                                "dataset",
                                dataset,
                                "hash",
                                hash,
                                "newHash",
                                BlobContent.of(features).hash(),
                                "features",
                                features,
                                "currentKey",
                                FeatureExtractor.DEFAULT_KEY,
                                "version1Key",
                                VERSION_1_KEY))
                        .update();
            }
        }
        SQL.sql("update dataset set views = jsonb_set(views::jsonb, '{front,count}', to_jsonb(?))::text where name = ?")
                .params(BOX_FEATURE_COUNT, dataset)
                .update();
    }

    /** Converts serialised {@code FrameFeatures} with all terms and person flags to those with only the box term. */
    private static byte[] selectBoxTerm(byte[] features) {
        int kindOffset = 4;
        int frameCountOffset = 8;
        int featureCountOffset = 12;
        int frameCount = ByteBuffer.wrap(features).order(LITTLE_ENDIAN).getInt(frameCountOffset);
        int originsOffset = 8 * Integer.BYTES + Double.BYTES * frameCount;
        ByteBuffer result = ByteBuffer.allocate(
                        originsOffset + BOX_FEATURE_COUNT * (Double.BYTES + Short.BYTES * frameCount))
                .order(LITTLE_ENDIAN)
                .put(features, 0, originsOffset + Double.BYTES * BOX_FEATURE_COUNT)
                .putInt(kindOffset, 0)
                .putInt(featureCountOffset, BOX_FEATURE_COUNT);
        for (int frameIndex = 0; frameIndex < frameCount; frameIndex++) {
            result.put(
                    features,
                    originsOffset + VideoTerm.STORED_FEATURE_COUNT * (Double.BYTES + Short.BYTES * frameIndex),
                    Short.BYTES * BOX_FEATURE_COUNT);
        }
        return result.array();
    }

    /** {@code sequencePattern} is an SQL pattern for the sequences' names. */
    private List<String> findFileHashes(String sequencePattern) {
        return SQL.sql("select file_hash " + CLIPS_OF_DATASET + " and sequence.name like ?")
                .params(dataset, sequencePattern)
                .query(String.class)
                .list();
    }

    private static List<String> findCurrentFeatureHashes(List<String> fileHashes) {
        return SQL.sql(
                        "select features_hash from frame_features where file_hash in (:hashes) and starts_with(extractor, :key)")
                .params(Map.of("hashes", fileHashes, "key", FeatureExtractor.DEFAULT_KEY))
                .query(String.class)
                .list();
    }

    private static int countBlobs(List<String> hashes) {
        return SQL.sql("select count(*) from blob where hash in (:hashes)")
                .param("hashes", hashes)
                .query(Integer.class)
                .single();
    }
}
