package dev.polyview.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A client of the public API. An error response or a failed job throws an {@link ApiException}. It uses the JDK's HTTP
 * client directly, because Spring's RestClient adds about 0.1 s (13%) to the start-up of a minimal command.
 */
public final class ApiClient {
    private static final String POLL_INTERVAL_SECONDS = "0.25";

    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();

    private final URI address;
    private final Map<String, String> headers;

    public ApiClient(URI address, String key) {
        this(address, Map.of("Authorization", "Bearer " + key));
    }

    /** {@code headers} are sent with every request. */
    public ApiClient(URI address, Map<String, String> headers) {
        this.address = address;
        this.headers = headers;
    }

    public JsonNode get(String path) {
        return send(createRequest(path));
    }

    public void delete(String path) {
        send(createRequest(path).DELETE());
    }

    /** Sends the body as JSON. */
    public JsonNode post(String path, Object body) {
        return sendJson("POST", path, body);
    }

    public JsonNode put(String path, Object body) {
        return sendJson("PUT", path, body);
    }

    public JsonNode postForm(String path, Multipart form) {
        return send("POST", path, Multipart.contentType(), form.toBodyPublisher());
    }

    public JsonNode postZip(String path, Path zip) {
        return send("POST", path, "application/zip", Multipart.openFile(zip));
    }

    public JsonNode postBytes(String path, byte[] bytes) {
        return send("POST", path, "application/octet-stream", BodyPublishers.ofByteArray(bytes));
    }

    public JsonNode send(String method, String path, String contentType, BodyPublisher body) {
        return send(createRequest(path).header("Content-Type", contentType).method(method, body));
    }

    /** Returns the items of all pages of a list. */
    public List<JsonNode> getAllPages(String path) {
        List<JsonNode> items = new ArrayList<>();
        for (String token = ""; token != null; ) {
            JsonNode page = get(path + "?pageSize=1000&pageToken=" + token);
            page.get("items").forEach(items::add);
            token = page.get("nextPageToken").stringValue(null);
        }
        return items;
    }

    public URI address() {
        return address;
    }

    /** Appends to the base address's path, which is not empty behind some proxies. */
    public URI resolveUri(String path) {
        return URI.create(address.toString().replaceFirst("/$", "") + path);
    }

    public byte[] download(String path) {
        return exchange(createRequest(path));
    }

    public static String encodePathSegment(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }

    /** Waits for a job to finish, and returns the resource that it created. */
    public JsonNode waitForResult(JsonNode submittedJob, DoubleConsumer onProgress) {
        while (true) {
            JsonNode job = get("/v1/jobs/" + submittedJob.get("id").asString() + "?wait=" + POLL_INTERVAL_SECONDS);
            onProgress.accept(job.get("progress").asDouble());
            switch (job.get("state").asString()) {
                case "succeeded" -> {
                    return get(job.get("result").asString());
                }
                case "failed" -> throw new ApiException(job.get("error"));
                case "cancelled" -> throw new ApiException(0, "the job was cancelled");
                default -> {}
            }
        }
    }

    /** Opens a live stream. {@code listener} receives its states and segments in order, on another thread. */
    public StreamClient openStream(String model, Consumer<JsonNode> listener) {
        URI uri = resolveUri("/v1/models/" + encodePathSegment(model) + "/stream");
        WebSocket.Builder builder = HTTP.newWebSocketBuilder();
        headers.forEach(builder::header);
        try {
            return new StreamClient(builder, URI.create(uri.toString().replaceFirst("^http", "ws")), listener);
        } catch (CompletionException exception) {
            throw switch (exception.getCause()) {
                case WebSocketHandshakeException handshake ->
                    createResponseException(
                            handshake.getResponse(),
                            String.valueOf(handshake.getResponse().body()));
                case IOException cause -> createConnectionException(cause);
                case null, default -> exception;
            };
        }
    }

    private ApiException createResponseException(HttpResponse<?> response, String body) {
        return response.headers().firstValue("Content-Type").orElse("").startsWith("application/problem+json")
                ? new ApiException(JsonMapper.shared().readTree(body))
                : new ApiException(
                        response.statusCode(),
                        "%s returned status %d, and is not a Polyview service"
                                .formatted(address, response.statusCode()));
    }

    private UncheckedIOException createConnectionException(IOException cause) {
        return new UncheckedIOException(
                "Polyview is not reachable at " + address + ". Start it with 'polyview serve', or set --url.", cause);
    }

    private JsonNode sendJson(String method, String path, Object body) {
        String json = JsonMapper.shared().writeValueAsString(body);
        return send(method, path, "application/json", BodyPublishers.ofString(json));
    }

    private HttpRequest.Builder createRequest(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(resolveUri(path));
        headers.forEach(request::header);
        return request;
    }

    private JsonNode send(HttpRequest.Builder request) {
        return JsonMapper.shared().readTree(exchange(request));
    }

    private byte[] exchange(HttpRequest.Builder request) {
        try {
            HttpResponse<byte[]> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
            if (response.statusCode() >= 400) {
                throw createResponseException(response, new String(response.body(), UTF_8));
            }
            return response.body();
        } catch (IOException exception) {
            throw createConnectionException(exception);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
