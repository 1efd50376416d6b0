package dev.polyview.cli;

import dev.polyview.client.ApiClient;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "timeline", description = "Find the actions in a long recording.")
public final class TimelineCommand implements Callable<Integer> {
    enum Format {
        CSV,
        VTT
    }

    @Mixin
    PredictionOptions predictionOptions = new PredictionOptions();

    @Option(names = "--format", description = "Print csv, or vtt for subtitles, instead of a table.")
    @Nullable
    Format format;

    @Mixin
    ClientOptions clientOptions = new ClientOptions();

    @Mixin
    ConsoleOutput output = new ConsoleOutput();

    @Override
    public Integer call() {
        ApiClient api = clientOptions.createClient();
        JsonNode timeline =
                output.waitForResult("Segmenting the recording", api, predictionOptions.postViews(api, "timelines"));
        timeline.path("warnings").forEach(warning -> System.err.println(warning.asString()));
        if (format != null) {
            System.out.writeBytes(api.download("/v1/models/%s/timelines/%s/segments.%s"
                    .formatted(
                            timeline.get("model").asString(),
                            timeline.get("id").asString(),
                            format.name().toLowerCase(Locale.ROOT))));
            return 0;
        }
        output.printResult(timeline, () -> {
            TextTable table = new TextTable("from (s)", "to (s)", "label", "probability", "repetitions");
            timeline.get("segments")
                    .forEach(segment -> table.addRow(
                            formatSeconds(segment.get("startSeconds")),
                            formatSeconds(segment.get("endSeconds")),
                            segment.get("label"),
                            ReportPrinter.formatPercent(segment.get("probability")),
                            segment.path("repetitions").isNull()
                                    ? ""
                                    : segment.path("repetitions").asString()));
            table.print();
        });
        return 0;
    }

    private static String formatSeconds(JsonNode time) {
        return String.format(Locale.ROOT, "%.2f", time.asDouble());
    }
}
