package dev.polyview.cli;

import dev.polyview.client.ApiClient;
import dev.polyview.client.DirectoryArchiver;
import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.annotation.Manifest;
import dev.polyview.service.database.ShutdownGuard;
import dev.polyview.service.web.CsvExporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** Runs the experiment of Cilla, Patricio, Berlanga and Molina (2014) through the public API. */
@Command(name = "paper", description = "Reproduce the paper's Table 1, and the data of its Figures 3 and 4.")
public final class PaperCommand implements Callable<Integer> {
    private static final String DATASET_NAME = "paper";
    private static final List<String> STATISTICS = List.of("worst", "median", "best");

    /**
     * A column of Table 1. {@code cameras} are indices into the sorted view names, and empty means all.
     * {@code publishedAccuracies} has the order of {@link #STATISTICS}.
     */
    private record Column(String title, String preset, List<Integer> cameras, List<Double> publishedAccuracies) {
        Map<String, Object> createRecipe(List<String> views) {
            return Map.of(
                    "preset",
                    preset,
                    "views",
                    cameras.isEmpty() ? views : cameras.stream().map(views::get).toList());
        }
    }

    private static final List<Column> COLUMNS = List.of(
            new Column("PCA cam 1", "paper-pca", List.of(0), List.of(0.634, 0.754, 0.865)),
            new Column("PCA cam 2", "paper-pca", List.of(1), List.of(0.688, 0.778, 0.868)),
            new Column("CCA 1+2", "paper-cca", List.of(0, 1), List.of(0.685, 0.799, 0.880)),
            new Column("KCCA 1+2", "paper-kcca", List.of(0, 1), List.of(0.709, 0.814, 0.907)),
            new Column("CCA all", "paper-cca", List.of(), List.of(0.748, 0.850, 0.934)),
            new Column("KCCA all", "paper-kcca", List.of(), List.of(0.748, 0.850, 0.940)));

    @Parameters(paramLabel = "DIRECTORY", description = "Contains manifest.csv and the clips of two or more cameras.")
    Path directory = Path.of("");

    @Option(names = "--restarts", paramLabel = "N", description = "Random initialisations for each fold (default: 30).")
    int restarts = 30;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "The directory for the CSV files (default: paper-results).")
    Path outputDirectory = Path.of("paper-results");

    @Override
    public Integer call() throws IOException {
        Manifest manifest = Manifest.read(directory.resolve("manifest.csv").toRealPath());
        List<String> views = manifest.rows().stream()
                .map(Manifest.Row::view)
                .distinct()
                .sorted()
                .toList();
        if (views.size() < 2) {
            throw new BadInputException(
                    "the paper's experiment requires at least two views, but the manifest has only %s", views);
        }
        Files.createDirectories(outputDirectory);
        TemporaryService service = TemporaryService.start();
        Path zip = service.directory().resolve("recordings.zip");
        new DirectoryArchiver(directory, /* useManifest= */ true).writeTo(Files.newOutputStream(zip));
        service.createDataset(DATASET_NAME, zip);

        Map<Column, JsonNode> reports = new LinkedHashMap<>();
        List<List<@Nullable Object>> frames = new ArrayList<>();
        for (Column column : COLUMNS) {
            reports.put(
                    column,
                    service.runJob(
                            column.title + ", " + restarts + " restarts",
                            "/v1/evaluations",
                            Map.of(
                                    "dataset",
                                    DATASET_NAME,
                                    "recipe",
                                    column.createRecipe(views),
                                    "restarts",
                                    restarts)));
            frames.addAll(fetchProjectedFrames(service.api(), column, views));
        }

        printTable(reports);
        writeCsv(
                "table-1.csv",
                List.of("method", "figure", "ours", "paper"),
                reports.entrySet().stream().flatMap(report -> createTableRows(report.getKey(), report.getValue())));
        writeCsv(
                "figure-3.csv",
                List.of("method", "sequence", "label", "frame", "first", "second", "third"),
                frames.stream());
        writeCsv(
                "figure-4.csv",
                List.of("method", "actor", "restart", "accuracy"),
                reports.entrySet().stream().flatMap(report -> createRestartRows(report.getKey(), report.getValue())));
        return 0;
    }

    private static List<List<@Nullable Object>> fetchProjectedFrames(ApiClient api, Column column, List<String> views) {
        String name = DATASET_NAME + "-" + COLUMNS.indexOf(column);
        api.waitForResult(
                api.post(
                        "/v1/projections",
                        Map.of("name", name, "dataset", DATASET_NAME, "recipe", column.createRecipe(views))),
                _ -> {});
        return api.get("/v1/projections/" + name + "/frames")
                .get("frames")
                .valueStream()
                .map(frame -> createRow(
                        column.title,
                        frame.get("sequence").asString(),
                        frame.get("label").asString(),
                        frame.get("frame"),
                        frame.get("components").get(0),
                        frame.get("components").get(1),
                        frame.get("components").get(2)))
                .toList();
    }

    private static Stream<List<@Nullable Object>> createTableRows(Column column, JsonNode report) {
        return STATISTICS.stream()
                .map(statistic -> createRow(
                        column.title,
                        statistic,
                        report.get(statistic),
                        column.publishedAccuracies.get(STATISTICS.indexOf(statistic))));
    }

    private static Stream<List<@Nullable Object>> createRestartRows(Column column, JsonNode report) {
        return report.get("actors")
                .valueStream()
                .flatMap(actor -> IntStream.range(0, actor.get("restarts").size())
                        .mapToObj(restart -> createRow(
                                column.title,
                                actor.get("actor").asString(),
                                restart,
                                actor.get("restarts").get(restart))));
    }

    private static void printTable(Map<Column, JsonNode> reports) {
        System.out.printf("%nLeave-one-actor-out accuracy, with the paper's on IXMAS in parentheses:%n%n%8s", "");
        COLUMNS.forEach(column -> System.out.printf("%16s", column.title));
        for (String statistic : STATISTICS) {
            System.out.printf("%n  %-6s", statistic);
            reports.forEach((column, report) -> System.out.printf(
                    Locale.ROOT,
                    "   %.3f (%.3f)",
                    report.get(statistic).asDouble(),
                    column.publishedAccuracies.get(STATISTICS.indexOf(statistic))));
        }
        System.out.printf("%n%n");
        reports.values().stream()
                .flatMap(report -> report.get("warnings").valueStream())
                .map(JsonNode::asString)
                .distinct()
                .forEach(System.out::println);
    }

    private void writeCsv(String name, List<String> header, Stream<List<@Nullable Object>> rows) throws IOException {
        Path file = outputDirectory.resolve(name);
        ShutdownGuard.runToCompletion(() -> Files.write(file, CsvExporter.toCsv(header, rows)));
        System.out.println("Wrote " + file);
    }

    private static List<@Nullable Object> createRow(@Nullable Object... cells) {
        return Arrays.asList(cells);
    }
}
