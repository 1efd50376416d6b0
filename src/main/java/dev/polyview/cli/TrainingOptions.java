package dev.polyview.cli;

import dev.polyview.client.JsonBodyBuilder;
import dev.polyview.engine.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** The options of the commands that train on a dataset. */
final class TrainingOptions {
    static final String RECIPE_DESCRIPTION =
            "A preset (default, cca, kcca, paper-pca, paper-cca, paper-kcca), or a recipe as JSON.";

    @Parameters(index = "0", paramLabel = "DATASET", description = "The dataset's name.")
    String dataset = "";

    @Option(names = "--exclude-actor", paramLabel = "ACTOR", description = "Exclude this actor. May be repeated.")
    List<String> excludedActors = new ArrayList<>();

    @Option(names = "--seed", paramLabel = "N", description = "The random seed (default: 0).")
    @Nullable
    Long seed;

    JsonBodyBuilder createRequestBody() {
        return JsonBodyBuilder.of("dataset", dataset)
                .with("excludeActors", excludedActors)
                .with("seed", seed);
    }

    static @Nullable Object parseRecipe(@Nullable String argument) {
        if (argument == null || !argument.strip().startsWith("{")) {
            return argument == null ? null : Map.of("preset", argument);
        }
        try {
            return JsonMapper.shared().readTree(argument);
        } catch (JacksonException exception) {
            throw new BadInputException("The recipe is not valid JSON: %s", exception.getOriginalMessage());
        }
    }
}
