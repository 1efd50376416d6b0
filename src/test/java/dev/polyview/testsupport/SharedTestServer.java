package dev.polyview.testsupport;

import dev.polyview.service.PolyviewServer;
import dev.polyview.service.database.DatabaseHandle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** One in-process server with an embedded PostgreSQL, for all tests that do not stop it. */
public final class SharedTestServer {
    public static final String ALLOWED_ORIGIN = "https://allowed.example";
    public static final int MAX_QUEUED_JOBS = 10;

    private static PolyviewServer server;

    private SharedTestServer() {}

    public static ApiTestClient getClient() {
        return ApiTestClient.of(getServer());
    }

    public static synchronized PolyviewServer getServer() {
        if (server == null) {
            try {
                server = start(
                        TestFiles.createDirectory(),
                        Map.of(
                                "polyview.oidc.issuer",
                                FakeOidcIssuer.URL,
                                "polyview.allowed-origins",
                                ALLOWED_ORIGIN,
                                "polyview.max-queued-jobs",
                                MAX_QUEUED_JOBS,
                                "polyview.sweep-every",
                                "1s"));
            } catch (IOException exception) {
                throw new UncheckedIOException(exception);
            }
        }
        return server;
    }

    /** Starts a separate server in this process, on a free port. */
    public static PolyviewServer start(Path directory, Map<String, Object> properties) throws IOException {
        Map<String, Object> merged = new HashMap<>(Map.of("server.port", 0, "spring.datasource.url", ""));
        merged.putAll(properties);
        return PolyviewServer.startQuietly(directory, merged);
    }

    /** Like {@link #start}, on an existing database. */
    public static PolyviewServer startOn(DatabaseHandle database, Map<String, Object> properties) throws IOException {
        Map<String, Object> merged = new HashMap<>(properties);
        merged.put("spring.datasource.url", database.url());
        merged.put("spring.datasource.username", database.user());
        merged.put("spring.datasource.password", database.password());
        return start(TestFiles.createDirectory(), merged);
    }

    static synchronized boolean isStarted() {
        return server != null;
    }
}
