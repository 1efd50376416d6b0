package dev.polyview.cli;

import dev.polyview.client.ApiClient;
import dev.polyview.engine.BadInputException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "jobs", description = "List the latest jobs, or wait for one, or cancel it.")
public final class JobsCommand implements Callable<Integer> {
    @Parameters(arity = "0..1", paramLabel = "ID", description = "Wait for this job to finish.")
    @Nullable
    UUID id;

    @Option(names = "--cancel", description = "Cancel the job instead of waiting.")
    boolean cancel;

    @Mixin
    ClientOptions clientOptions = new ClientOptions();

    @Mixin
    ConsoleOutput output = new ConsoleOutput();

    @Override
    public Integer call() {
        ApiClient api = clientOptions.createClient();
        if (id == null && cancel) {
            throw new BadInputException("--cancel requires a job ID.");
        }
        String path = "/v1/jobs/" + id;
        if (id != null && !cancel) {
            output.waitForResult("Waiting", api, api.get(path));
        }
        JsonNode response = id == null
                ? api.get("/v1/jobs?pageSize=20").get("items")
                : cancel ? api.post(path + "/cancel", Map.of()) : api.get(path);
        output.printResult(response, () -> {
            TextTable table = new TextTable("id", "kind", "subject", "state", "progress", "created");
            (id == null ? response.valueStream() : Stream.of(response))
                    .forEach(job -> table.addRow(
                            job.get("id"),
                            job.get("kind"),
                            job.get(job.get("dataset").isNull() ? "model" : "dataset"),
                            job.get("state"),
                            ReportPrinter.formatPercent(job.get("progress")),
                            job.get("createdAt")));
            table.print();
        });
        return 0;
    }
}
