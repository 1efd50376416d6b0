package dev.polyview.cli;

import dev.polyview.service.PolyviewServer;
import dev.polyview.service.config.PolyviewProperties;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Run the service until it is stopped.",
        footer = {
            "",
            "Environment:",
            "  POLYVIEW_API_KEY        the initial API key (default: generated in DIR/api-key)",
            "  SPRING_DATASOURCE_URL   an external PostgreSQL, instead of the one in DIR",
            "  SERVER_ADDRESS          the address to listen on (default: 127.0.0.1)",
            "  JAVA_OPTS               options for Java, such as -Xmx4g"
        })
public final class ServeCommand implements Callable<Integer> {
    @Option(names = "--port", paramLabel = "N", description = "The port to listen on (default: 8080).")
    @Nullable
    Integer port;

    @Option(
            names = "--role",
            paramLabel = "ROLE",
            description = "api serves requests, worker runs jobs, and all does both (default: all).")
    PolyviewProperties.@Nullable Role role;

    @Mixin
    DataDirectoryOption dataDirectory = new DataDirectoryOption();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Map<String, Object> properties = new HashMap<>();
        if (port != null) {
            properties.put("server.port", port);
        }
        if (role != null) {
            properties.put("polyview.role", role.name());
        }
        PolyviewServer server = ServerProcess.start(() -> PolyviewServer.start(dataDirectory.path(), properties));
        System.out.println(
                "Polyview is listening on " + server.address() + ", with its dashboard at / and its API at /docs.");
        if (server.keyFile() != null) {
            System.out.println("Its API key is in " + server.keyFile());
        }
        ServerProcess.waitForTermination();
        return 0;
    }
}
