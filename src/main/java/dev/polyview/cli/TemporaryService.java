package dev.polyview.cli;

import dev.polyview.client.ApiClient;
import dev.polyview.service.PolyviewServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * A server with its own database and key, regardless of the environment. Its data is deleted when the process exits.
 */
record TemporaryService(Path directory, PolyviewServer server, ApiClient api) {
    static TemporaryService start() throws IOException {
        // Other users can traverse the directory, because PostgreSQL does not run as root.
        Path directory = Files.createTempDirectory(
                "polyview-", PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx--x--x")));

        try (ProgressBar progress = new ProgressBar("Starting PostgreSQL and the service")) {
            PolyviewServer server = ServerProcess.start(
                    () -> PolyviewServer.startQuietly(
                            directory,
                            Map.of(
                                    "server.address",
                                    "127.0.0.1",
                                    "spring.datasource.url",
                                    "",
                                    "polyview.api-key",
                                    "",
                                    "polyview.role",
                                    "all")),
                    directory);
            progress.accept(1);
            return new TemporaryService(directory, server, new ApiClient(server.address(), server.apiKey()));
        }
    }

    void createDataset(String name, Path zip) {
        api.post("/v1/datasets", Map.of("name", name));
        try (ProgressBar progress = new ProgressBar("Importing the clips")) {
            api.waitForResult(api.postZip("/v1/datasets/" + name + "/imports", zip), progress);
        }
    }

    /** Submits a job, shows its progress, and returns the created resource. */
    JsonNode runJob(String title, String path, Object request) {
        try (ProgressBar progress = new ProgressBar(title)) {
            return api.waitForResult(api.post(path, request), progress);
        }
    }
}
