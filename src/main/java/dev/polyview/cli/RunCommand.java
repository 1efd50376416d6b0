package dev.polyview.cli;

import dev.polyview.client.ApiClient;
import dev.polyview.client.JsonBodyBuilder;
import dev.polyview.service.PolyviewServer;
import dev.polyview.service.database.DatabaseHandle;
import dev.polyview.service.database.StartupException;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Command(
        name = "run",
        description = "Import a directory of recordings, evaluate, train a model and serve it.",
        footer = "%nIt starts a service and keeps serving, unless --url is set or a service is running on DIR.")
public final class RunCommand implements Callable<Integer> {
    @Mixin
    ImportOptions importOptions = new ImportOptions();

    @Option(names = "--recipe", description = TrainingOptions.RECIPE_DESCRIPTION)
    @Nullable
    String recipe;

    @Option(names = "--exit", description = "If this command started the service, stop it at the end.")
    boolean exitAfterTraining;

    @Mixin
    ClientOptions clientOptions = new ClientOptions();

    @Mixin
    ConsoleOutput output = new ConsoleOutput();

    @Override
    public Integer call() throws IOException, InterruptedException {
        // Local errors are reported before a service is started.
        ImportOptions.ArchiveSource source = importOptions.openSource();
        JsonBodyBuilder request = JsonBodyBuilder.of("dataset", importOptions.resolveDatasetName())
                .with("recipe", TrainingOptions.parseRecipe(recipe));
        boolean startsServer = clientOptions.url == null && !DatabaseHandle.isInUse(clientOptions.dataDirectory.path());
        ApiClient api = startsServer
                ? output.withProgress("Starting PostgreSQL and the service", this::startServer)
                : clientOptions.createClient();
        JsonNode importReport = new ImportClient(importOptions, api, output).importArchive(source, /* dryRun= */ false);
        JsonNode report = output.waitForResult(
                "Running leave-one-actor-out cross-validation", api, api.post("/v1/evaluations", request.fields()));
        JsonNode model = output.waitForResult(
                "Training on all actors",
                api,
                api.post(
                        "/v1/models",
                        request.with("name", importOptions.resolveDatasetName()).fields()));
        output.printResult(
                JsonMapper.shared()
                        .valueToTree(Map.of(
                                "import", importReport, "evaluation", report, "model", model, "url", api.address())),
                () -> {
                    ImportClient.printReport(importReport);
                    ReportPrinter.print(report);
                    TrainCommand.printModel(model);
                });
        if (startsServer && !exitAfterTraining) {
            System.err.printf(
                    "%nPolyview is serving on %s until Ctrl-C. Its data is in %s.%n%s%n",
                    api.address(),
                    clientOptions.dataDirectory.path(),
                    SignInLink.createMessage(
                            api, "evaluations/" + report.get("id").asString()));
            ServerProcess.waitForTermination();
        }
        return 0;
    }

    private ApiClient startServer(DoubleConsumer progress) {
        try {
            PolyviewServer server = ServerProcess.start(
                    () -> PolyviewServer.startQuietly(clientOptions.dataDirectory.path(), Map.of()));
            progress.accept(1);
            return new ApiClient(server.address(), server.apiKey());
        } catch (IOException exception) {
            throw new StartupException("Polyview cannot use " + exception.getMessage() + ".");
        }
    }
}
