package dev.polyview.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.polyview.client.ApiClient;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import tools.jackson.databind.JsonNode;

/** The {@code --json} option, and the progress and result output that depends on it. */
public final class ConsoleOutput {

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print the response as JSON, without progress.")
    boolean json;

    <T> T withProgress(String title, Function<DoubleConsumer, T> step) {
        if (json) {
            return step.apply(_ -> {});
        }
        try (ProgressBar progress = new ProgressBar(title)) {
            return step.apply(progress);
        }
    }

    /** Shows the progress of a job, and returns the resource that it created. */
    JsonNode waitForResult(String title, ApiClient api, JsonNode job) {
        return withProgress(title, progress -> api.waitForResult(job, progress));
    }

    public void printResult(JsonNode response, Runnable textPrinter) {
        if (json) {
            // JSON is UTF-8 in every locale.
            System.out.writeBytes((response + "\n").getBytes(UTF_8));
            System.out.flush();
        } else {
            textPrinter.run();
        }
    }
}
