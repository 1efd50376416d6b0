package dev.polyview.cli.stream;

import dev.polyview.cli.ConsoleOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Prints a stream's messages: each as JSON, or as text for each segment and each change of the label or the count. */
final class EventPrinter implements Consumer<JsonNode> {
    private final ConsoleOutput output;
    private String previousAction = "";
    private int previousWarningCount;

    EventPrinter(ConsoleOutput output) {
        this.output = output;
    }

    @Override
    public void accept(JsonNode message) {
        output.printResult(message, () -> printText(message));
        JsonNode warnings = message.path("warnings");
        // A warning's figures vary, so only a change in their number is printed.
        if (warnings.isArray() && warnings.size() != previousWarningCount) {
            previousWarningCount = warnings.size();
            warnings.forEach(warning -> System.err.println("warning: " + warning.asString()));
        }
        // The JVM ignores SIGPIPE, so an endless stream would outlive the reader of its output.
        if (System.out.checkError()) {
            throw new UncheckedIOException("The standard output is closed.", new IOException());
        }
    }

    private void printText(JsonNode message) {
        String action = message.path("label").stringValue("(no action)")
                + (message.hasNonNull("repetitions")
                        ? " x" + message.get("repetitions").asInt()
                        : "");
        String probability = message.hasNonNull("label")
                ? String.format(
                        Locale.ROOT,
                        " (%.0f%%)",
                        100 * message.path("probability").asDouble())
                : "";
        if (message.path("type").asString().equals("segment")) {
            System.out.printf(
                    Locale.ROOT,
                    "segment %8.2f to %.2f s  %s%s%n",
                    message.get("startSeconds").asDouble(),
                    message.get("endSeconds").asDouble(),
                    action,
                    probability);
        } else if (!action.equals(previousAction)) {
            previousAction = action;
            System.out.printf(
                    Locale.ROOT,
                    "state   %8.2f s  %s%s%n",
                    message.path("seconds").asDouble(),
                    action,
                    probability);
        }
    }
}
