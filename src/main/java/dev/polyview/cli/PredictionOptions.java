package dev.polyview.cli;

import dev.polyview.client.ApiClient;
import dev.polyview.client.Multipart;
import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.MediaFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** The arguments that select a model, and a file for each view. */
final class PredictionOptions {
    @Parameters(index = "0", paramLabel = "MODEL", description = "NAME, NAME@VERSION or NAME@ALIAS.")
    String model = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "VIEW=FILE",
            description = "A recording for each view. For a model of one view, FILE is enough.")
    List<String> files = new ArrayList<>();

    JsonNode postViews(ApiClient api, String operation) {
        String path = "/v1/models/" + ApiClient.encodePathSegment(model);
        Map<String, Path> views = new LinkedHashMap<>();
        for (String argument : files) {
            String[] parts = Files.exists(Path.of(argument)) || !hasViewPrefix(argument)
                    ? new String[] {getSingleView(api.get(path)), argument}
                    : argument.split("=", 2);
            if (views.put(parts[0], Path.of(parts[1])) != null) {
                throw new BadInputException("The view '%s' is specified twice.", parts[0]);
            }
        }
        return api.postForm(path + "/" + operation, new Multipart(Map.of(), views));
    }

    /** The equals sign in a selector such as {@code take.npy#time=last} does not count. */
    private static boolean hasViewPrefix(String argument) {
        return MediaFile.parseFileName(argument).contains("=");
    }

    private static String getSingleView(JsonNode description) {
        JsonNode views = description.get("views");
        if (views.size() > 1) {
            throw new BadInputException("Write VIEW=FILE: the model has the views %s.", TextTable.formatCell(views));
        }
        return views.get(0).asString();
    }
}
