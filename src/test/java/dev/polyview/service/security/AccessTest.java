package dev.polyview.service.security;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.polyview.client.Multipart;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.TestDatabase;
import dev.polyview.testsupport.TestFiles;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import tools.jackson.databind.JsonNode;

@ExtendWith(OutputCaptureExtension.class)
class AccessTest {
    private final ApiTestClient admin = SharedTestServer.getClient();

    @Test
    void rejectsExpiryInMilliseconds() {
        assertProblem(422, () -> admin.withKey("'scopes': ['read'], 'expiresAt': 4000000000000"))
                .contains("expiresAt");
    }

    @Test
    void restrictedKeyAccessesOnlyListedResources() {
        String allowedDataset = admin.importAsNewDataset(
                ImportArchiveBuilder.of(SyntheticSensorData.of(2, 1)).write());
        String otherDataset = admin.importAsNewDataset(
                ImportArchiveBuilder.of(SyntheticSensorData.of(2, 1)).write());
        admin.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", otherDataset);
        admin.runJob("/v1/projections", "{'name': '%s', 'dataset': '%<s'}", otherDataset);
        ApiTestClient restricted =
                admin.withKey("'scopes': ['write'], 'datasets': ['%s'], 'models': ['%<s']", allowedDataset);

        restricted.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", allowedDataset);
        restricted.runJob("/v1/evaluations", "{'dataset': '%s'}", allowedDataset);

        assertThat(toStrings(restricted.get("/v1/datasets").get("items"), "name"))
                .containsExactly(allowedDataset);
        assertThat(toStrings(restricted.get("/v1/models").get("items"), "name")).containsExactly(allowedDataset);
        assertThat(toStrings(restricted.get("/v1/evaluations").get("items"), "dataset"))
                .containsExactly(allowedDataset);
        assertThat(toStrings(restricted.get("/v1/jobs").get("items"), "dataset"))
                .hasSize(3)
                .containsOnly(allowedDataset);
        assertProblem(
                403,
                () -> restricted.post("/v1/models", "{'name': '%s', 'dataset': '%s'}", allowedDataset, otherDataset));
        assertProblem(
                403,
                () -> restricted.post("/v1/models", "{'name': '%s', 'dataset': '%s'}", otherDataset, allowedDataset));
        assertProblem(
                403,
                () -> restricted.post(
                        "/v1/models",
                        "{'name': '%s', 'dataset': '%<s', 'projection': '%s'}",
                        allowedDataset,
                        otherDataset));
        assertProblem(
                403,
                () -> restricted.post(
                        "/v1/evaluations", "{'dataset': '%s', 'model': '%s'}", allowedDataset, otherDataset));
        assertProblem(403, () -> restricted.get("/v1/evaluations?dataset=" + otherDataset));
        assertProblem(403, () -> restricted.get("/actuator/prometheus"));
        assertProblem(422, () -> admin.withKey("'scopes': ['admin'], 'models': ['%s']", allowedDataset));
    }

    @Test
    void predictScopeCanReadOnlyItsSubmittedJobs() {
        String name = admin.importAsNewDataset(
                ImportArchiveBuilder.of(SyntheticSensorData.of(3, 1)).write());
        JsonNode training = admin.post("/v1/models", "{'name': '%s', 'dataset': '%<s'}", name);
        admin.waitForResult(training);
        ApiTestClient kiosk = admin.withKey("'scopes': ['predict'], 'models': ['%s']", name);
        Map<String, Path> push = TestFiles.createViewFiles(new SyntheticSensorData.Gesture(9, "push", 1));

        assertThat(kiosk.predict(name + "@1", push).get("label").asString()).isEqualTo("push");
        assertThat(kiosk.waitForResult(kiosk.client.postForm(
                                "/v1/models/" + name + "/timelines", new Multipart(Map.of(), push)))
                        .get("model")
                        .asString())
                .isEqualTo(name);
        assertProblem(403, () -> kiosk.waitForResult(training));
    }

    @Test
    void keyExpiresAndItsSecretIsNeverStoredOrLogged(CapturedOutput log) throws Exception {
        String name = TestFiles.generateName();
        String secret = admin.post(
                        "/v1/keys",
                        "{'name': '%s', 'scopes': ['read'], 'expiresAt': '%s'}",
                        name,
                        Instant.now().plusSeconds(3600))
                .get("secret")
                .asString();
        ApiTestClient reader = new ApiTestClient(admin.address, secret);
        assertThat(reader.get("/v1/caller").get("name").asString()).isEqualTo("key:" + name);
        assertThat(reader.send("/v1/datasets?key=" + secret, "{").statusCode()).isEqualTo(403);

        TestDatabase.SQL
                .sql("update api_key set expires_at = now() where name = ?")
                .param(name)
                .update();

        assertProblem(401, () -> reader.get("/v1/caller"));
        assertThat(TestDatabase.SQL
                        .sql("select k::text from api_key k union all select a::text from audit a")
                        .query(String.class)
                        .list())
                .isNotEmpty()
                .noneMatch(row -> row.contains(secret));
        assertThat(admin.get("/v1/keys").toString() + log.getAll())
                .contains(name)
                .doesNotContain(secret, admin.key);
    }

    @Test
    void singleUseSecretCanOnlyBeExchanged() {
        ApiTestClient link = admin.withKey("'scopes': ['read'], 'once': true");
        assertProblem(403, () -> link.get("/v1/datasets"));

        ApiTestClient session = new ApiTestClient(
                admin.address,
                link.post("/v1/caller/exchange", "{}").get("secret").asString());

        assertThat(session.get("/v1/datasets").has("items")).isTrue();
        assertProblem(401, () -> link.post("/v1/caller/exchange", "{}"));
        assertProblem(409, () -> session.post("/v1/caller/exchange", "{}"));
    }

    @Test
    void onlyAnAllowedOriginPassesAPreflight() throws Exception {
        for (String origin : List.of(SharedTestServer.ALLOWED_ORIGIN, "https://other.example")) {
            HttpResponse<String> response = new ApiTestClient(admin.address, "")
                    .sendRequest(
                            "OPTIONS", "/v1/datasets", "", "Origin", origin, "Access-Control-Request-Method", "POST");

            assertThat(response.headers()
                            .firstValue("Access-Control-Allow-Origin")
                            .isPresent())
                    .as(origin)
                    .isEqualTo(origin.equals(SharedTestServer.ALLOWED_ORIGIN));
        }
    }

    @Test
    void auditsChangeWithCallerAndRequestId() throws Exception {
        ApiTestClient writer = admin.withKey("'scopes': ['write']");
        String name = TestFiles.generateName();

        HttpResponse<String> response =
                writer.send("/v1/datasets", "{\"name\": \"%s\"}".formatted(name), "X-Request-Id", name);

        assertThat(response.headers().firstValue("X-Request-Id")).hasValue(name);
        await().untilAsserted(
                        () -> assertThat(admin.get("/v1/audit").at("/items/0").toString())
                                .contains(
                                        writer.get("/v1/caller").get("name").asString(),
                                        "createDataset",
                                        "\"status\":201",
                                        "\"made\":\"/v1/datasets/" + name,
                                        "\"requestId\":\"" + name));
    }

    @Test
    void idempotencyKeysAreScopedToTheCaller() throws Exception {
        String name = TestFiles.generateName();
        String body = "{\"name\": \"%s\"}".formatted(name);
        admin.send("/v1/datasets", body, "Idempotency-Key", name);

        assertThat(admin.withKey("'scopes': ['write']")
                        .send("/v1/datasets", body, "Idempotency-Key", name)
                        .statusCode())
                .isEqualTo(409);
    }

    @Test
    void returns429WithRetryAfterWhenRateLimitIsExceeded() {
        ApiTestClient rateLimited = admin.withKey("'scopes': ['read'], 'requestsPerSecond': 1");

        HttpResponse<String> rejection =
                await().until(() -> rateLimited.send("/v1/caller", ""), response -> response.statusCode() != 200);

        assertThat(rejection.statusCode()).isEqualTo(429);
        assertThat(rejection.headers().firstValue("Retry-After")).hasValue("1");
        await().until(() -> rateLimited.send("/v1/caller", "").statusCode() == 200);
    }
}
