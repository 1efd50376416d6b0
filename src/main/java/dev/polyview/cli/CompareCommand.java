package dev.polyview.cli;

import static dev.polyview.cli.ReportPrinter.formatPercent;

import dev.polyview.client.ApiClient;
import dev.polyview.client.JsonBodyBuilder;
import dev.polyview.engine.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "compare", description = "Compare recipes, or subsets of the views, on the same folds.")
public final class CompareCommand implements Callable<Integer> {
    @Mixin
    TrainingOptions trainingOptions = new TrainingOptions();

    @Parameters(
            index = "1..*",
            arity = "0..*",
            paramLabel = "RECIPE",
            description = TrainingOptions.RECIPE_DESCRIPTION + " The first is the baseline.")
    List<String> recipes = new ArrayList<>();

    @Option(names = "--views", description = "Compare the subsets of one recipe's views.")
    boolean compareViewSubsets;

    @Option(names = "--restarts", paramLabel = "N", description = "Random initialisations for each fold (default: 1).")
    @Nullable
    Integer restarts;

    @Mixin
    ClientOptions clientOptions = new ClientOptions();

    @Mixin
    ConsoleOutput output = new ConsoleOutput();

    @Override
    public Integer call() {
        if (compareViewSubsets ? recipes.size() > 1 : recipes.size() < 2) {
            throw new BadInputException(
                    "Specify two or more recipes, such as 'cca kcca', or --views with at most one recipe.");
        }
        JsonBodyBuilder request = trainingOptions.createRequestBody().with("restarts", restarts);
        if (compareViewSubsets) {
            request.with(
                    "viewSubsets",
                    JsonBodyBuilder.of(
                                    "recipe",
                                    recipes.isEmpty() ? null : TrainingOptions.parseRecipe(recipes.getFirst()))
                            .fields());
        } else {
            request.with(
                    "candidates",
                    recipes.stream()
                            .map(recipe -> JsonBodyBuilder.of("recipe", TrainingOptions.parseRecipe(recipe))
                                    .with("name", recipe.contains("{") ? null : recipe)
                                    .fields())
                            .toList());
        }
        ApiClient api = clientOptions.createClient();
        JsonNode comparison = output.waitForResult("Comparing", api, api.post("/v1/comparisons", request.fields()));
        output.printResult(comparison, () -> {
            TextTable table = new TextTable(
                    "candidate", "accuracy", "vs " + comparison.get("baseline").asString(), "low", "high", "clear");
            comparison
                    .get("candidates")
                    .forEach(candidate -> table.addRow(
                            candidate.get("name"),
                            formatPercent(candidate.get("accuracy")),
                            formatPercent(candidate.at("/difference/mean")),
                            formatPercent(candidate.at("/difference/interval/low")),
                            formatPercent(candidate.at("/difference/interval/high")),
                            candidate.at("/difference/clear").asBoolean() ? "yes" : "no"));
            table.print();
        });
        return 0;
    }
}
