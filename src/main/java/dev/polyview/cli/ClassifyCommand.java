package dev.polyview.cli;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tools.jackson.databind.JsonNode;

@Command(name = "classify", description = "Classify one recording.")
public final class ClassifyCommand implements Callable<Integer> {
    private static final int MAX_LABELS_SHOWN = 5;

    @Mixin
    PredictionOptions predictionOptions = new PredictionOptions();

    @Mixin
    ClientOptions clientOptions = new ClientOptions();

    @Mixin
    ConsoleOutput output = new ConsoleOutput();

    @Override
    public Integer call() {
        JsonNode prediction = predictionOptions.postViews(clientOptions.createClient(), "predictions");
        output.printResult(prediction, () -> {
            System.out.println(formatLabel(prediction));
            formatRepetitions(prediction).ifPresent(System.out::println);
            TextTable labels = new TextTable("label", "probability");
            prediction.get("probabilities").properties().stream()
                    .limit(MAX_LABELS_SHOWN)
                    .forEach(label -> labels.addRow(label.getKey(), ReportPrinter.formatPercent(label.getValue())));
            labels.print();
            TextTable views = new TextTable("view", "weight");
            prediction
                    .get("views")
                    .properties()
                    .forEach(view -> views.addRow(
                            view.getKey() + (view.getValue().get("setAside").asBoolean() ? " (excluded)" : ""),
                            ReportPrinter.formatPercent(view.getValue().get("weight"))));
            views.print();
            formatViewWarnings(prediction).forEach(System.out::println);
        });
        return 0;
    }

    /** Returns the label. An unknown prediction has a second line with the reason, if the service gives one. */
    static String formatLabel(JsonNode prediction) {
        String label = prediction.get("label").asString();
        if (!prediction.get("unknown").asBoolean()) {
            return label;
        }
        return "Unknown; the most probable label is " + label
                + prediction
                        .path("unknownReason")
                        .stringValueOpt()
                        .map(reason -> System.lineSeparator() + describeUnknownReason(reason))
                        .orElse("");
    }

    /** Returns the count and the end of each repetition, or nothing if the action does not repeat. */
    static Optional<String> formatRepetitions(JsonNode prediction) {
        if (!prediction.hasNonNull("repetitions")) {
            return Optional.empty();
        }
        List<String> endTimes = prediction
                .path("repetitionSeconds")
                .valueStream()
                .map(seconds -> String.format(Locale.ROOT, "%.1f", seconds.asDouble()))
                .toList();
        return Optional.of("Repetitions: " + prediction.get("repetitions").asInt()
                + (endTimes.isEmpty() ? "" : ", ending at " + String.join(", ", endTimes) + " s"));
    }

    static List<String> formatViewWarnings(JsonNode prediction) {
        return prediction.get("views").properties().stream()
                .flatMap(view -> view
                        .getValue()
                        .path("warning")
                        .stringValueOpt()
                        .map(warning -> "View '%s': %s".formatted(view.getKey(), warning))
                        .stream())
                .toList();
    }

    private static String describeUnknownReason(String reason) {
        return switch (reason) {
            case "no-person" -> "No person was found in the video.";
            case "no-motion" -> "Nothing moves in the recording.";
            case "too-short" -> "The recording is much shorter than the actions that the model was trained on.";
            case "out-of-range" -> "The values are outside the range of the training data.";
            case "novel" -> "The movement is unlike every action that the model was trained on.";
            case "low-confidence" -> "No label is probable enough.";
            default -> reason;
        };
    }
}
