package dev.polyview.cli;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.client.ApiClient;
import dev.polyview.engine.BadInputException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that select a service and its API key. */
public final class ClientOptions {
    static final URI DEFAULT_URL = URI.create("http://127.0.0.1:8080");

    @Option(
            names = "--url",
            paramLabel = "URL",
            scope = ScopeType.INHERIT,
            defaultValue = "${env:POLYVIEW_URL}",
            description = "The service's URL (default: POLYVIEW_URL, or http://127.0.0.1:8080).")
    @Nullable
    URI url;

    @Mixin
    DataDirectoryOption dataDirectory = new DataDirectoryOption();

    /**
     * The key is never an argument, because other users could read it. The data directory's key is sent only to the
     * loopback address.
     */
    public ApiClient createClient() {
        URI address = requireNonNullElse(url, DEFAULT_URL);
        if (address.getHost() == null || !List.of("http", "https").contains(String.valueOf(address.getScheme()))) {
            throw new BadInputException("--url must be an HTTP URL such as %s, not '%s'.", DEFAULT_URL, address);
        }
        String key = requireNonNullElse(System.getenv("POLYVIEW_API_KEY"), "").strip();
        Path keyFile = dataDirectory.path().resolve("api-key");
        try {
            if (key.isEmpty() && List.of("127.0.0.1", "localhost", "[::1]").contains(address.getHost())) {
                key = Files.readString(keyFile).strip();
            }
        } catch (IOException _) {
            throw new BadInputException(
                    "There is no key in %s. Start the service with 'polyview serve', or set POLYVIEW_API_KEY.",
                    keyFile);
        }
        if (!key.matches("[ -~]+")) {
            throw new BadInputException("Set POLYVIEW_API_KEY to a key for %s.", address);
        }
        return new ApiClient(address, key);
    }
}
