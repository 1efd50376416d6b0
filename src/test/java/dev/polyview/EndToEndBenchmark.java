package dev.polyview;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.polyview.client.Multipart;
import dev.polyview.dashboard.Browser;
import dev.polyview.demo.Action;
import dev.polyview.demo.CameraPosition;
import dev.polyview.demo.Framing;
import dev.polyview.demo.SyntheticSequence;
import dev.polyview.engine.io.annotation.Manifest;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.engine.io.video.VideoWriter;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.NpyFiles;
import dev.polyview.testsupport.PublicDatasets;
import dev.polyview.testsupport.TestFiles;
import dev.polyview.testsupport.VideoFixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SequencedMap;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Times each feature through each interface, with the service in a 4 GB heap. Each test prints a table. */
class EndToEndBenchmark {
    private static final int ACTOR_COUNT = 6;
    private static final int PREDICTION_COUNT = 1000;

    /** Generated sensor recordings. */
    private record DatasetShape(String name, int labels, int repetitions, int views, int columns, int frames) {
        Path write() {
            ImportArchiveBuilder zip = new ImportArchiveBuilder();
            for (int clip = 0; clip < ACTOR_COUNT * labels * repetitions * views; clip++) {
                int sequence = clip / views;
                zip.files.put(clip + ".npy", generateClip(sequence % labels, clip % views, new Random(clip)));
                zip.manifest.add("s%d,a%d,l%d,v%d,%d.npy"
                        .formatted(sequence, sequence / labels % ACTOR_COUNT, sequence % labels, clip % views, clip));
            }
            return zip.write();
        }

        byte[] generateClip(int label, int view, Random noise) {
            double[] frequencies = new SplittableRandom(31L * label + view)
                    .doubles(columns, 2, 12)
                    .toArray();
            return NpyFiles.encode(IntStream.range(0, frames)
                    .mapToObj(frame -> Arrays.stream(frequencies)
                            .map(frequency -> Math.sin(frequency * frame / frames) + 0.5 * noise.nextGaussian())
                            .toArray())
                    .toArray(double[][]::new));
        }
    }

    private static final DatasetShape BASELINE = new DatasetShape("plain", 10, 5, 2, 12, 100);

    private final Path directory = TestFiles.createDirectory();
    private final ChildProcess service = ChildProcess.startServer(directory, Map.of("JAVA_OPTS", "-Xmx4g"));
    private final ApiTestClient api = service.waitForApi();

    EndToEndBenchmark() throws IOException {}

    @AfterEach
    void stop() {
        service.close();
    }

    @Test
    void timesEachFeatureOnGeneratedDatasets() throws IOException {
        try (Browser browser = new Browser()) {
            browser.driver.get(api.address.toString());
            browser.driver.executeScript("sessionStorage.setItem('key', arguments[0])", api.key);
            for (DatasetShape shape : List.of(
                    new DatasetShape("warming-up", 10, 20, 2, 12, 100),
                    BASELINE,
                    new DatasetShape("10x-sequences", 10, 50, 2, 12, 100),
                    new DatasetShape("10x-frames", 10, 5, 2, 12, 1000),
                    new DatasetShape("100-labels", 100, 1, 2, 12, 100),
                    new DatasetShape("24-views", 10, 2, 24, 12, 100),
                    new DatasetShape("1000-columns", 10, 2, 1, 1000, 100))) {
                measure(
                        shape.name,
                        shape.write(),
                        "v0",
                        TestFiles.createFile("new.npy", shape.generateClip(0, 0, new Random(-1))),
                        browser);
            }
            for (int height : List.of(240, 1080)) {
                ImportArchiveBuilder zip = new ImportArchiveBuilder();
                for (int repetition = 0; repetition < 6; repetition++) {
                    zip.files.put(
                            repetition + ".mp4",
                            Files.readAllBytes(renderVideo(
                                    new SyntheticSequence(
                                            1 + repetition / 2, repetition % 2 == 0 ? Action.WAVE : Action.SQUAT, 1),
                                    height)));
                    zip.manifest.add("s%d,a%d,l%d,v0,%1$d.mp4".formatted(repetition, repetition / 2, repetition % 2));
                }
                measure(
                        "video-" + height,
                        zip.write(),
                        "v0",
                        renderVideo(new SyntheticSequence(9, Action.WAVE, 1), height),
                        browser);
            }
        }
    }

    @Test
    void timesPredictionsWithAndWithoutTraining() throws IOException {
        for (String name : List.of("ixmas", "dsads")) {
            Path data = PublicDatasets.getDirectory(name);
            String dataset = api.importAsNewDataset(ImportArchiveBuilder.ofDirectory(data));
            api.runJob("/v1/models", "{'name': '%s', 'dataset': '%s'}", name, dataset);
            List<Map<String, Path>> sequences = List.copyOf(Manifest.read(data.resolve("manifest.csv")).rows().stream()
                    .collect(Collectors.groupingBy(
                            Manifest.Row::sequence,
                            Collectors.toMap(Manifest.Row::view, row -> data.resolve(row.file()))))
                    .values());
            IntConsumer predict = iteration -> api.predict(name, sequences.get(iteration % sequences.size()));
            IntStream.range(0, name.equals("ixmas") ? PREDICTION_COUNT : 10 * PREDICTION_COUNT)
                    .forEach(predict);
            printPercentiles(name + ", alone", predict);
            JsonNode job = api.post(
                    "/v1/evaluations", "{'dataset': '%s', 'recipe': {'preset': 'kcca'}, 'restarts': 100}", dataset);
            printPercentiles(name + ", while training", predict);
            assertThat(api.post("/v1/jobs/" + job.get("id").asString() + "/cancel", "{}")
                            .get("state")
                            .asString())
                    .isEqualTo("cancelled");
        }
    }

    private void measure(String name, Path zip, String view, Path clip, Browser browser) throws IOException {
        service.resetPeakMemory();
        String dataset = "/v1/datasets/" + name;
        Multipart form = new Multipart(Map.of(), Map.of(view, clip));
        api.post("/v1/datasets", "{'name': '%s'}", name);
        SequencedMap<String, Callable<?>> steps = new LinkedHashMap<>();
        steps.put("import", () -> api.importInto(name, zip));
        steps.put("train", () -> api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", name));
        steps.put("evaluate", () -> api.runJob("/v1/evaluations", "{'dataset': '%s'}", name));
        steps.put("first prediction", () -> api.predict(name, form.files()));
        steps.put("next", () -> api.predict(name, form.files()));
        steps.put("timeline", () -> api.waitForResult(api.client.postForm("/v1/models/" + name + "/timelines", form)));
        steps.put("list", () -> api.get(dataset + "/sequences"));
        steps.put("health", () -> api.get(dataset + "/health"));
        steps.put("report", () -> api.get("/v1/evaluations/" + name + "@latest"));
        steps.put("export", () -> api.client.download("/v1/models/" + name + "/file"));
        steps.put("command: import again", () -> runCommand("import", zip.toString(), "--dataset", name));
        steps.put("train again", () -> runCommand("train", name));
        steps.put("classify", () -> runCommand("classify", name, view + "=" + clip));
        steps.put("page: dataset", () -> openPage(browser, "datasets/" + name, "tbody a"));
        steps.put("player", () -> openPage(browser, "datasets/" + name + "/s0", "polyline, video"));
        steps.put("confusion", () -> openPage(browser, "evaluations/" + name + "@latest", ".confusion-matrix"));
        steps.put("erase", () -> api.post("/v1/erasures", "{'dataset': '%s', 'actor': 'a0'}", name));

        StringJoiner line = new StringJoiner(", ", name + ", in ms: ", "");
        steps.forEach((step, call) -> line.add(step + " "
                + Math.round(
                        measureMillis(() -> assertThatCode(call::call).as(step).doesNotThrowAnyException()))));
        System.out.println(line + "; peak " + service.readMemoryMegabytes("VmHWM") + " MB");
    }

    private String runCommand(String... arguments) throws IOException {
        return new ChildProcess(Map.of("POLYVIEW_URL", api.address.toString()), arguments).assertExitCode(0);
    }

    private static String openPage(Browser browser, String page, String selector) {
        browser.driver.executeScript("location.hash = arguments[0]", "#/" + page);
        browser.waitForScript("document.querySelector('" + selector + "')");
        return page;
    }

    private static Path renderVideo(SyntheticSequence repetition, int height) throws IOException {
        Path small = TestFiles.createDirectory().resolve("small.mp4");
        Path large = small.resolveSibling("clip.mp4");
        repetition.renderVideo(CameraPosition.FRONT, Framing.FULL_FRAME, small);
        FrameSize size = new FrameSize(height * 4 / 3, height);
        try (VideoReader video = VideoReader.open(VideoFixtures.toMediaFile(small));
                VideoWriter writer =
                        new VideoWriter(large, size.width(), height, 25, VideoWriter.Profile.YUV_LOW_BITRATE)) {
            while (video.readNextFrame()) {
                ByteBuffer planes = ByteBuffer.allocate(3 * size.pixelCount());
                video.toYuvPlanes(size).forEach(planes::put);
                writer.write(planes.array());
            }
        }
        return large;
    }

    private static void printPercentiles(String title, IntConsumer call) {
        double[] sorted = IntStream.range(0, PREDICTION_COUNT)
                .mapToDouble(iteration -> measureMillis(() -> call.accept(iteration)))
                .sorted()
                .toArray();
        System.out.printf(
                Locale.ROOT,
                "%s: median %.1f ms, 99th percentile %.1f ms%n",
                title,
                sorted[PREDICTION_COUNT / 2],
                sorted[PREDICTION_COUNT * 99 / 100]);
    }

    private static double measureMillis(Runnable step) {
        long startNanos = System.nanoTime();
        step.run();
        return (System.nanoTime() - startNanos) / 1e6;
    }
}
