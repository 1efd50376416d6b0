package dev.polyview.cli;

import dev.polyview.client.ApiClient;
import dev.polyview.client.JsonBodyBuilder;
import dev.polyview.engine.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
        name = "evaluate",
        description = "Measure accuracy on unseen actors.",
        footer = "%nThe exit code is 3 if the gate fails, and 1 for other errors.")
public final class EvaluateCommand implements Callable<Integer> {
    private static final int GATE_FAILED_EXIT_CODE = 3;

    @Mixin
    TrainingOptions trainingOptions = new TrainingOptions();

    @Option(names = "--task", description = "classification (default), or timeline to segment whole recordings.")
    @Nullable
    String task;

    @Option(names = "--recipe", description = TrainingOptions.RECIPE_DESCRIPTION)
    @Nullable
    String recipe;

    @Option(names = "--model", description = "Score this stored model instead of training a recipe.")
    @Nullable
    String model;

    @Option(names = "--restarts", paramLabel = "N", description = "Random initialisations for each fold (default: 1).")
    @Nullable
    Integer restarts;

    @Option(
            names = "--folds",
            paramLabel = "N",
            description = "Split the actors into this many folds (default: one for each actor).")
    @Nullable
    Integer folds;

    @Option(
            names = "--gate",
            paramLabel = "METRIC=MIN",
            split = ",",
            description =
                    "The minimum accuracy, worstActor, balancedAccuracy or macroF1, as in accuracy=0.9. For timelines: frameAccuracy, meanRecall or segmentF1.")
    Map<String, Double> gate = new LinkedHashMap<>();

    @Option(names = "--junit", paramLabel = "FILE", description = "Write the gate's result as JUnit XML.")
    @Nullable
    Path junitFile;

    @Mixin
    ClientOptions clientOptions = new ClientOptions();

    @Mixin
    ConsoleOutput output = new ConsoleOutput();

    @Override
    public Integer call() throws IOException, XMLStreamException {
        if (junitFile != null && gate.isEmpty()) {
            throw new BadInputException("--junit requires --gate.");
        }
        ApiClient api = clientOptions.createClient();
        JsonNode report = output.waitForResult(
                "Evaluating",
                api,
                api.post(
                        "/v1/evaluations",
                        trainingOptions
                                .createRequestBody()
                                .with("task", task)
                                .with("recipe", TrainingOptions.parseRecipe(recipe))
                                .with("model", model)
                                .with("restarts", restarts)
                                .with(
                                        "protocol",
                                        JsonBodyBuilder.of("folds", folds).fieldsOrNull())
                                .with("gate", gate.isEmpty() ? null : gate)
                                .fields()));
        boolean passed = gate.isEmpty() || report.at("/gate/passed").asBoolean();
        output.printResult(report, () -> {
            ReportPrinter.print(report);
            if (!gate.isEmpty()) {
                System.out.println(
                        passed
                                ? "The gate passed."
                                : "The gate failed: " + TextTable.formatCell(report.at("/gate/reasons")) + ".");
            }
        });
        if (junitFile != null) {
            JUnitXmlWriter.write(report, junitFile);
        }
        return passed ? 0 : GATE_FAILED_EXIT_CODE;
    }
}
