package dev.polyview.service.security;

import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Iterates over the OpenAPI description, so that new operations are covered automatically. */
class AuthorizationMatrixTest {
    private static final Map<String, List<String>> INCLUDED_SCOPES =
            Map.of("predict", List.of("predict"), "read", List.of("read"), "write", List.of("write", "read"));
    private static final String RESOURCE_NAME = TestFiles.generateName();

    private static final ApiTestClient ADMIN = SharedTestServer.getClient();
    private static final Map<String, ApiTestClient> CLIENTS_BY_SCOPE = INCLUDED_SCOPES.keySet().stream()
            .collect(Collectors.toMap(scope -> scope, scope -> ADMIN.withKey("'scopes': ['%s']", scope)));
    private static final ApiTestClient RESTRICTED_TO_OTHER_RESOURCES =
            ADMIN.withKey("'scopes': ['write', 'predict'], 'datasets': ['other'], 'models': ['other']");
    private static final ApiTestClient REVOKED = ADMIN.withKey("'scopes': ['admin']");
    private static final Map<String, String> RESOURCE_IDS = new HashMap<>();

    record ApiOperation(String method, String route, JsonNode description) {
        List<String> scopes() {
            return toStrings(description.required("x-scopes"));
        }

        /** Sends the request for existing resources, with a body that refers to them. */
        HttpResponse<String> send(ApiTestClient api) throws IOException, InterruptedException {
            return send(api, "*/*");
        }

        HttpResponse<String> send(ApiTestClient api, String acceptedType) throws IOException, InterruptedException {
            String path = route.replace(
                            "{id}",
                            RESOURCE_IDS.getOrDefault(
                                    route.split("/", -1)[2], UUID.randomUUID().toString()))
                    .replaceAll("\\{\\w+}", RESOURCE_NAME);
            String type = description.at("/requestBody/content").propertyNames().stream()
                    .findFirst()
                    .orElse("application/json");
            String fields = route.matches("/v1/(models|projections)")
                    ? "'name': '%s', 'dataset': '%<s'"
                    : route.equals("/v1/datasets") ? "'name': '%s'" : "'dataset': '%s'";
            return api.sendRequest(
                    method,
                    path,
                    method.equals("GET") ? "" : ("{" + fields.formatted(RESOURCE_NAME) + "}").replace('\'', '"'),
                    "Accept",
                    acceptedType,
                    "Content-Type",
                    type + (type.startsWith("multipart") ? "; boundary=b" : ""));
        }

        @Override
        public String toString() {
            return method + " " + route;
        }
    }

    @BeforeAll
    static void createResources() {
        ADMIN.post(
                "/v1/keys/" + REVOKED.get("/v1/caller").get("name").asString().replace("key:", "") + "/revoke", "{}");
        ADMIN.post("/v1/datasets", "{'name': '%s'}", RESOURCE_NAME);
        ADMIN.importInto(
                RESOURCE_NAME,
                ImportArchiveBuilder.of(SyntheticSensorData.of(2, 1)).write());
        ADMIN.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", RESOURCE_NAME);
        ADMIN.runJob("/v1/projections", "{'name': '%s', 'dataset': '%<s'}", RESOURCE_NAME);
        String evaluation = ADMIN.runJob("/v1/evaluations", "{'dataset': '%s'}", RESOURCE_NAME)
                .get("id")
                .asString();
        String comparison = ADMIN.runJob("/v1/comparisons", "{'dataset': '%s', 'viewSubsets': {}}", RESOURCE_NAME)
                .get("id")
                .asString();
        RESOURCE_IDS.putAll(Map.of("evaluations", evaluation, "jobs", evaluation, "comparisons", comparison));
    }

    static Stream<ApiOperation> listOperations() {
        return ADMIN.get("/v3/api-docs").get("paths").properties().stream()
                .flatMap(path -> path.getValue().properties().stream()
                        .map(operation -> new ApiOperation(
                                operation.getKey().toUpperCase(Locale.ROOT), path.getKey(), operation.getValue())));
    }

    @ParameterizedTest
    @MethodSource("listOperations")
    void rejectsMissingRevokedAndInsufficientKeys(ApiOperation operation) throws Exception {
        assertThat(operation.send(new ApiTestClient(ADMIN.address, "")).statusCode())
                .isEqualTo(401);
        assertThat(operation.send(REVOKED).statusCode()).isEqualTo(401);
        if (operation.route.startsWith("/v1/caller")) {
            return;
        }
        List<String> insufficientScopes = INCLUDED_SCOPES.keySet().stream()
                .filter(scope -> Collections.disjoint(INCLUDED_SCOPES.get(scope), operation.scopes()))
                .toList();
        for (String scope : insufficientScopes) {
            assertThat(operation.send(CLIENTS_BY_SCOPE.get(scope)).statusCode())
                    .as(scope)
                    .isEqualTo(403);
        }
        assertThat(insufficientScopes.contains("read"))
                .as("rejects a key that only reads")
                .isEqualTo(!operation.method.equals("GET") || operation.route.matches("/v1/(keys|audit|erasures).*"));
        if (!operation.route.matches(".*/(predictions|timelines|jobs/|v1/playback).*")) {
            assertThat(insufficientScopes).contains("predict");
        }
    }

    @ParameterizedTest
    @MethodSource("listOperations")
    void revealsNothingToKeyRestrictedToOtherResources(ApiOperation operation) throws Exception {
        HttpResponse<String> response = operation.send(RESTRICTED_TO_OTHER_RESOURCES);

        if (operation.method.equals("GET")
                && operation.route.matches("/v1/\\w+")
                && !operation.scopes().contains("admin")) {
            assertThat(response.body()).containsAnyOf("\"items\":[]", "\"tied\":true");
        } else if (!operation.route.equals("/v1/playback.mp4")) {
            assertThat(response.statusCode()).isEqualTo(operation.route.startsWith("/v1/caller") ? 409 : 403);
        }
    }

    static Stream<ApiOperation> listDownloads() {
        return listOperations().filter(operation -> {
            JsonNode content = operation.description.at("/responses/200/content");
            return !content.isEmpty() && !content.has("application/json");
        });
    }

    /** Generated clients send one of these types for every operation. */
    @ParameterizedTest
    @MethodSource("listDownloads")
    void downloadIgnoresTheAcceptHeader(ApiOperation operation) throws Exception {
        HttpResponse<String> expected = operation.send(ADMIN);

        for (String type : List.of("application/problem+json", "application/json", "application/octet-stream")) {
            HttpResponse<String> response = operation.send(ADMIN, type);
            assertThat(response.statusCode()).as(type).isEqualTo(expected.statusCode());
            assertThat(response.headers().firstValue("Content-Type"))
                    .isEqualTo(expected.headers().firstValue("Content-Type"));
        }
    }
}
