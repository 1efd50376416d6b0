package dev.polyview.cli;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.client.ApiClient;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "train", description = "Train a model on a dataset.")
public final class TrainCommand implements Callable<Integer> {
    @Mixin
    TrainingOptions trainingOptions = new TrainingOptions();

    @Option(
            names = "--name",
            description = "The model's name. Reusing a name adds a version (default: the dataset's name).")
    @Nullable
    String name;

    @Option(names = "--alias", description = "Point this alias at the new version.")
    @Nullable
    String alias;

    @Option(names = "--recipe", description = TrainingOptions.RECIPE_DESCRIPTION)
    @Nullable
    String recipe;

    @Mixin
    ClientOptions clientOptions = new ClientOptions();

    @Mixin
    ConsoleOutput output = new ConsoleOutput();

    @Override
    public Integer call() {
        ApiClient api = clientOptions.createClient();
        JsonNode model = output.waitForResult(
                "Training",
                api,
                api.post(
                        "/v1/models",
                        trainingOptions
                                .createRequestBody()
                                .with("name", requireNonNullElse(name, trainingOptions.dataset))
                                .with("recipe", TrainingOptions.parseRecipe(recipe))
                                .fields()));
        if (alias != null) {
            api.put(
                    "/v1/models/" + model.get("name").asString() + "/aliases/" + ApiClient.encodePathSegment(alias),
                    Map.of("version", model.get("version")));
        }
        output.printResult(model, () -> printModel(model));
        return 0;
    }

    static void printModel(JsonNode model) {
        System.out.printf(
                "Trained %s@%s with %d labels, on the views %s.%n",
                model.get("name").asString(),
                model.get("version"),
                model.get("labels").size(),
                TextTable.formatCell(model.get("views")));
        ReportPrinter.printWarnings(model);
    }
}
