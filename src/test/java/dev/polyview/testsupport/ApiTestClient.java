package dev.polyview.testsupport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import dev.polyview.client.ApiClient;
import dev.polyview.client.ApiException;
import dev.polyview.client.Multipart;
import dev.polyview.service.PolyviewServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.awaitility.Awaitility;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Calls a running service over HTTP, as a user's program does. */
public final class ApiTestClient {

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public final ApiClient client;
    public final URI address;
    public final String key;

    static {
        // Two test processes share the cores.
        Awaitility.setDefaultTimeout(Duration.ofMinutes(1));
    }

    public ApiTestClient(URI address, String key) {
        this.address = address;
        this.key = key;
        client = new ApiClient(address, key);
    }

    public static ApiTestClient of(PolyviewServer service) {
        return new ApiTestClient(service.address(), service.apiKey());
    }

    /** Asserts that the call fails with this status, and returns an assertion on the problem's detail. */
    public static AbstractStringAssert<?> assertProblem(int status, ThrowingCallable call) {
        ApiException problem = catchThrowableOfType(ApiException.class, call);
        assertThat(problem).as("a problem with status %d", status).isNotNull();
        assertThat(problem.status()).as(problem.getMessage()).isEqualTo(status);
        return assertThat(problem.getMessage());
    }

    public static List<String> toStrings(JsonNode list, String field) {
        return list.valueStream().map(item -> item.get(field).asString()).toList();
    }

    public static List<String> toStrings(JsonNode list) {
        return list.valueStream().map(JsonNode::asString).toList();
    }

    public JsonNode get(String path) {
        return client.get(path);
    }

    /** {@code json} is a format string in which single quotes stand for double quotes. */
    @FormatMethod
    public JsonNode post(String path, @FormatString String json, Object... arguments) {
        return client.post(
                path,
                JsonMapper.shared().readTree(String.format(json, arguments).replace('\'', '"')));
    }

    @FormatMethod
    public JsonNode runJob(String path, @FormatString String json, Object... arguments) {
        return waitForResult(post(path, json, arguments));
    }

    public JsonNode waitForResult(JsonNode job) {
        return client.waitForResult(job, _ -> {});
    }

    public String createDataset() {
        return post("/v1/datasets", "{'name': '%s'}", TestFiles.generateName())
                .get("name")
                .asString();
    }

    public String importAsNewDataset(Path zip) {
        String dataset = createDataset();
        importInto(dataset, zip);
        return dataset;
    }

    public JsonNode importInto(String dataset, Path zip) {
        return waitForResult(client.postZip("/v1/datasets/" + dataset + "/imports", zip));
    }

    public JsonNode putZip(String path, Path zip) {
        try {
            return client.send("PUT", path, "application/zip", HttpRequest.BodyPublishers.ofFile(zip));
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }

    /** Returns a client that sends this Idempotency-Key header. */
    public ApiClient withIdempotencyKey(String idempotencyKey) {
        return new ApiClient(address, Map.of("Authorization", "Bearer " + key, "Idempotency-Key", idempotencyKey));
    }

    public JsonNode upload(String dataset, String name, String actor, String label, Map<String, Path> files) {
        return client.postForm(
                "/v1/datasets/" + dataset + "/sequences",
                new Multipart(Map.of("name", name, "actor", actor, "label", label), files));
    }

    public JsonNode predict(String model, Map<String, Path> files) {
        return client.postForm("/v1/models/" + model + "/predictions", new Multipart(Map.of(), files));
    }

    /** Creates a key with these fields, and returns a client that uses it. */
    @FormatMethod
    public ApiTestClient withKey(@FormatString String fields, Object... arguments) {
        return new ApiTestClient(
                address,
                post("/v1/keys", "{'name': '%s', %s}", TestFiles.generateName(), String.format(fields, arguments))
                        .get("secret")
                        .asString());
    }

    /** Returns the raw response, with its status and headers. An empty body means GET. */
    public HttpResponse<String> send(String path, String body, String... headers)
            throws IOException, InterruptedException {
        return sendRequest(body.isEmpty() ? "GET" : "POST", path, body, headers);
    }

    public HttpResponse<String> sendRequest(String method, String path, String body, String... headers)
            throws IOException, InterruptedException {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(address.resolve(path)).header("Content-Type", "application/json");
        if (!key.isEmpty()) {
            request.header("Authorization", "Bearer " + key);
        }
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return HTTP.send(
                request.method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
