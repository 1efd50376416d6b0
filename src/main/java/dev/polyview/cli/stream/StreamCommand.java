package dev.polyview.cli.stream;

import static java.util.Objects.requireNonNull;

import dev.polyview.cli.ClientOptions;
import dev.polyview.cli.ConsoleOutput;
import dev.polyview.client.ApiClient;
import dev.polyview.client.ApiException;
import dev.polyview.client.StreamClient;
import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.io.table.TablePipeReader;
import dev.polyview.engine.io.video.VideoPipeReader;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(
        name = "stream",
        description = "Recognise actions live, in a sensor's CSV lines or in video on standard input.")
public final class StreamCommand implements Callable<Integer> {
    private static final int END_TIMEOUT_SECONDS = 2;

    @Spec
    @Nullable
    CommandSpec spec;

    @Parameters(paramLabel = "MODEL", description = "NAME, NAME@VERSION or NAME@ALIAS.")
    String model = "";

    @Option(
            names = "--view",
            paramLabel = "VIEW",
            description = "The input's view (default: the model's only view of that kind).")
    @Nullable
    String view;

    @Option(
            names = "--rate",
            paramLabel = "HZ",
            description = "Frames per second (default: from the input's timestamps, or else as in training).")
    @Nullable
    Double rate;

    @Mixin
    ClientOptions clientOptions = new ClientOptions();

    @Mixin
    ConsoleOutput output = new ConsoleOutput();

    @Override
    public Integer call() throws IOException {
        if (rate != null && !(rate > 0 && Double.isFinite(rate))) {
            throw new ParameterException(
                    requireNonNull(spec).commandLine(), "--rate must be a positive number, not " + rate + ".");
        }
        ApiClient api = clientOptions.createClient();
        BufferedInputStream input = new BufferedInputStream(System.in);
        if (VideoPipeReader.isVideo(input)) {
            streamVideo(api, input);
        } else {
            streamTable(api, new TablePipeReader(input));
        }
        return 0;
    }

    private void streamTable(ApiClient api, TablePipeReader table) {
        String viewName = selectView(api, ViewKind.TABLE);
        Double frameRate = selectRate(api, viewName, table.hasTimestamps());
        runStream(api, stream -> {
            stream.sendStart(Map.of(viewName, new StreamClient.View(frameRate, table.featureNames())));
            if (frameRate == null) {
                table.readTimedFrames((values, seconds) -> stream.sendFrame(viewName, seconds, values));
            } else {
                table.readFrames(values -> stream.sendFrame(viewName, null, values));
            }
        });
    }

    private void streamVideo(ApiClient api, BufferedInputStream input) {
        String viewName = selectView(api, ViewKind.VIDEO);
        runStream(api, stream -> {
            stream.sendStart(Map.of(viewName, new StreamClient.View(null, List.of())));
            try (VideoPipeReader video = new VideoPipeReader(input)) {
                Double frameRate = selectRate(api, viewName, video.hasTimestamps());
                long frameIndex = 0;
                for (byte[] image = video.readNextImage(); image != null; image = video.readNextImage(), frameIndex++) {
                    stream.sendImage(viewName, frameRate == null ? video.seconds() : frameIndex / frameRate, image);
                }
            }
        });
    }

    /** Sends on another thread, so that the server's error ends the command while standard input blocks. */
    private void runStream(ApiClient api, IOConsumer<StreamClient> sender) {
        try (StreamClient stream = api.openStream(model, new EventPrinter(output))) {
            Thread.ofPlatform()
                    .daemon()
                    .uncaughtExceptionHandler((_, failure) -> stream.abort(failure))
                    .start(() -> {
                        sender.asConsumer().accept(stream);
                        stream.sendEnd();
                    });
            Runtime.getRuntime().addShutdownHook(new Thread(() -> endStream(stream)));
            stream.awaitCompletion();
        }
    }

    /** Prints the pending segments after Ctrl-C, which is how an endless input ends. */
    private static void endStream(StreamClient stream) {
        CompletableFuture.runAsync(() -> {
                    stream.sendEnd();
                    stream.awaitCompletion();
                })
                .orTimeout(END_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .exceptionally(_ -> null)
                .join();
    }

    private String selectView(ApiClient api, ViewKind kind) {
        if (view != null) {
            return view;
        }
        List<String> names = fetchViews(api, "--view").stream()
                .filter(candidate -> candidate.at("/columns/kind").asString().equals(kind.toString()))
                .map(candidate -> candidate.get("name").asString())
                .toList();
        if (names.isEmpty()) {
            throw new BadInputException("The input is a %s, but the model has no %<s view.", kind);
        }
        if (names.size() > 1) {
            throw new BadInputException("Set --view: the model has the %s views %s.", kind, names);
        }
        return names.getFirst();
    }

    /** Returns null if the input's timestamps apply. */
    private @Nullable Double selectRate(ApiClient api, String viewName, boolean hasTimestamps) {
        if (rate != null || hasTimestamps) {
            return rate;
        }
        double trainingRate = fetchViews(api, "--rate").stream()
                .filter(candidate -> candidate.get("name").asString().equals(viewName))
                .findFirst()
                .orElseThrow(() -> new BadInputException("The model has no view '%s'.", viewName))
                .get("rate")
                .asDouble();
        System.err.printf(
                Locale.ROOT,
                "The input has no timestamps, so its rate is assumed to be %s Hz, as in training. Set --rate if it differs.%n",
                trainingRate);
        return trainingRate;
    }

    /** {@code option} is the one whose default needs the model's description. */
    private List<JsonNode> fetchViews(ApiClient api, String option) {
        try {
            return api.get("/v1/models/" + ApiClient.encodePathSegment(model))
                    .at("/layout/views")
                    .valueStream()
                    .toList();
        } catch (ApiException exception) {
            if (exception.status() == HttpURLConnection.HTTP_FORBIDDEN) {
                throw new BadInputException(
                        "Set %s, because the key cannot read the model: %s.", option, exception.getMessage());
            }
            throw exception;
        }
    }
}
