package dev.polyview.service.web;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.TestFiles;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ApiTest {
    private static final Path SPECIFICATION = Path.of("api-spec/openapi.yaml");

    private final ApiTestClient api = SharedTestServer.getClient();

    @Test
    void checkedInSpecificationMatchesTheServedOne() throws Exception {
        String served = api.send("/v3/api-docs.yaml", "").body();
        Path generatedFile = Files.writeString(Path.of("target/openapi.yaml"), served);

        assertThat(SPECIFICATION).as("stale: copy %s over it", generatedFile).hasSameTextualContentAs(generatedFile);
        assertThat(served).startsWith("openapi: 3.0.3").doesNotContain("oneOf");
    }

    @Test
    void everyOperationHasASummary() {
        assertThat(api.get("/v3/api-docs").get("paths").valueStream().flatMap(JsonNode::valueStream))
                .hasSizeGreaterThan(40)
                .allSatisfy(operation ->
                        assertThat(operation.path("summary").asString("")).isNotBlank());
    }

    @Test
    void everyFieldIsRequiredOrAcceptsNull() {
        JsonNode schemas = api.get("/v3/api-docs").at("/components/schemas");

        for (JsonNode schema : schemas) {
            schema.path("properties")
                    .forEachEntry((name, property) -> assertThat(
                                    toStrings(schema.path("required")).contains(name) || acceptsNull(property))
                            .as("%s: %s", name, property)
                            .isTrue());
        }
        assertThat(acceptsNull(schemas.at("/ViewContent/properties/frames/items/items")))
                .isTrue();
        assertThat(acceptsNull(schemas.at("/ViewContent/properties/frames/items")))
                .isFalse();
    }

    private static boolean acceptsNull(JsonNode schema) {
        return schema.path("nullable").asBoolean(false)
                && !schema.has("$ref")
                && (!schema.has("enum") || schema.get("enum").valueStream().anyMatch(JsonNode::isNull));
    }

    @Test
    void onlyMetricsDependOnTheAcceptHeader() throws Exception {
        assertThat(api.send("/v1/caller", "", "Accept", "application/problem+json")
                        .headers()
                        .firstValue("Content-Type"))
                .hasValue("application/json");
        assertThat(api.send("/actuator/prometheus", "", "Accept", "application/openmetrics-text; version=1.0.0")
                        .headers()
                        .firstValue("Content-Type")
                        .orElseThrow())
                .startsWith("application/openmetrics-text");
    }

    @Test
    void rejectsInvalidKeyExceptOnPublicPaths() throws Exception {
        ApiTestClient unauthenticated = new ApiTestClient(api.address, api.key + "0");

        assertProblem(401, () -> unauthenticated.get("/v1/datasets")).contains("Authorization: Bearer");
        assertThat(unauthenticated
                        .get("/actuator/health/readiness")
                        .get("status")
                        .asString())
                .isEqualTo("UP");
        assertThat(unauthenticated.send("/swagger-ui/index.html", "").body()).contains("swagger-ui");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /v1/datasets        | {"name": "a b"}              | 422 | name must be 1 to 100 letters
            /v1/datasets        | {}                           | 422 | name must not be null
            /v1/datasets        | {"nmae": "a"}                | 422 | nmae is not a known field
            /v1/datasets        | {"name": ["a"]}              | 422 | name must be a string
            /v1/datasets        | {"name": "a"                 | 400 | not valid JSON
            /v1/datasets        | {"name": "a", "name": "b"}   | 400 | Duplicate
            /v1/datasets/a%00b  | ``                           | 400 | ``
            /v1/datasets/none   | ``                           | 404 | dataset 'none' does not exist
            /v1/nothing         | ``                           | 404 | path does not exist
            /v1/jobs/7          | ``                           | 400 | id
            /v1/jobs?pageSize=0 | ``                           | 422 | pageSize
            /v1/jobs?pageSize=x | ``                           | 422 | pageSize must be an integer
            /v1/jobs?pageToken=x| ``                           | 422 | pageToken
            /v1/evaluations     | {"dataset": "a", "seed": 0.5}| 422 | seed must be an integer
            """)
    void invalidRequestReturnsStatusAndCause(String path, String body, int status, String cause) throws Exception {
        HttpResponse<String> response = api.send(path, body);

        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.body()).contains(cause).doesNotContain("java.");
    }

    @Test
    void rejectsJsonThatExceedsItsLimits() throws Exception {
        assertThat(api.send(
                                "/v1/models/none/predictions/json",
                                "{\"views\": [{\"span\": {}, \"x\": " + "[".repeat(20) + "]".repeat(20) + "}]}")
                        .statusCode())
                .isEqualTo(413);
        assertThat(api.send("/v1/datasets", " ".repeat((int)
                                        (Runtime.getRuntime().maxMemory() / 15)))
                        .body())
                .contains("exceeds the maximum of");
    }

    @Test
    void problemHasProblemMediaType() throws Exception {
        HttpResponse<String> response =
                api.send("/v1/datasets", "name=a", "Content-Type", "application/x-www-form-urlencoded");

        assertThat(response.statusCode()).isEqualTo(415);
        assertThat(response.headers().firstValue("Content-Type")).hasValue("application/problem+json");
        assertThat(response.body()).contains("Send application/json");
    }

    @Test
    void idempotencyKeyReplaysResponseAndRejectsDifferentRequest() throws Exception {
        String key = TestFiles.generateName();
        String body = "{\"name\": \"%s\"}".formatted(key);

        HttpResponse<String> first = api.send("/v1/datasets", body, "Idempotency-Key", key);
        HttpResponse<String> retry = api.send("/v1/datasets", body, "Idempotency-Key", key);

        assertThat(retry.statusCode()).isEqualTo(first.statusCode()).isEqualTo(201);
        assertThat(retry.body()).isEqualTo(first.body());
        assertThat(api.send("/v1/datasets", body).statusCode()).isEqualTo(409);
        assertThat(api.send("/v1/datasets", "{\"name\": \"other\"}", "Idempotency-Key", key)
                        .body())
                .contains("a different request");
    }
}
