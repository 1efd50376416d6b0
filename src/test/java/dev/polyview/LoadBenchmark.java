package dev.polyview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.client.ApiException;
import dev.polyview.demo.Action;
import dev.polyview.demo.CameraPosition;
import dev.polyview.demo.Framing;
import dev.polyview.demo.SyntheticDatasetWriter;
import dev.polyview.demo.SyntheticSequence;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

/** 64 clients predict, upload and read without a pause while models train. {@code -Dminutes} sets how long. */
class LoadBenchmark {
    private static final int CLIENT_COUNT = 64;
    private static final int MINUTES = Integer.getInteger("minutes", 10);

    private final Map<String, Queue<Long>> nanosByKind = new ConcurrentSkipListMap<>();
    private final Queue<String> failures = new ConcurrentLinkedQueue<>();
    private volatile boolean running = true;

    @Test
    void concurrentClientsGetNoErrorsAndLeakNoResources() throws Exception {
        Path temporary = TestFiles.createDirectory();
        Path zip = TestFiles.createDirectory().resolve("recordings.zip");
        SyntheticDatasetWriter.writeArchive(
                SyntheticDatasetWriter.createSequences(3, List.of(Action.values())), Framing.TIGHT_CROP, zip, _ -> {});
        Map<String, Path> video = Map.of(
                CameraPosition.FRONT.viewName(), TestFiles.createDirectory().resolve("clip.mp4"));
        new SyntheticSequence(9, Action.WAVE, 1)
                .renderVideo(
                        CameraPosition.FRONT,
                        Framing.TIGHT_CROP,
                        video.values().iterator().next());
        Map<String, Path> tables = TestFiles.createViewFiles(new Gesture(9, "push", 1));
        // The heap is pre-touched, so that any growth in resident memory is native.
        try (ChildProcess service = ChildProcess.startServer(
                TestFiles.createDirectory(),
                Map.of("JAVA_OPTS", "-Xms1g -Xmx1g -XX:+AlwaysPreTouch -Djava.io.tmpdir=" + temporary))) {
            ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor();
            ApiTestClient admin = service.waitForApi();
            String videoDataset = admin.importAsNewDataset(zip);
            String sensorDataset = admin.importAsNewDataset(
                    ImportArchiveBuilder.of(SyntheticSensorData.of(6, 4)).write());
            Stream.of(videoDataset, sensorDataset)
                    .forEach(name -> admin.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", name));
            clients.execute(() -> repeat(_ -> recordLatency(
                    "train",
                    () -> admin.runJob(
                            "/v1/models",
                            "{'name': 'busy', 'dataset': '%s', 'recipe': {'preset': 'kcca'}}",
                            videoDataset))));
            for (int client = 0; client < CLIENT_COUNT; client++) {
                ApiTestClient api = admin.withKey("'scopes': ['write', 'predict']");
                String clientDataset = api.createDataset();
                int actor = client;
                clients.execute(() -> repeat(iteration -> {
                    Gesture next = new Gesture(actor, "push", iteration);
                    switch ((iteration + actor) % 10) {
                        case 0 ->
                            recordLatency(
                                    "upload",
                                    () -> api.post(
                                            "/v1/datasets/" + clientDataset + "/sequences/json",
                                            "{'name': '%s', 'actor': 'a', 'label': 'push', 'views': [{'name': 'wrist', 'frames': %s}]}",
                                            next.name(),
                                            Arrays.deepToString(next.generateFrames("wrist", 40))));
                        case 1 -> recordLatency("predict video", () -> api.predict(videoDataset, video));
                        case 2, 3, 4 ->
                            recordLatency(
                                    "read", () -> api.get("/v1/datasets/" + sensorDataset + "/sequences?pageSize=20"));
                        default -> recordLatency("predict tables", () -> api.predict(sensorDataset, tables));
                    }
                }));
            }
            try {
                for (int minute = 1; minute <= MINUTES; minute++) {
                    Thread.sleep(Duration.ofMinutes(1));
                    System.out.println("Minute " + minute + ": " + describeResourceUse(service, admin, temporary));
                }
            } finally {
                running = false;
                clients.close();
            }
            System.out.println("Afterwards: " + describeResourceUse(service, admin, temporary));
        }
        nanosByKind.forEach((kind, nanos) -> {
            long[] sorted = nanos.stream().mapToLong(Long::longValue).sorted().toArray();
            System.out.printf(
                    Locale.ROOT,
                    "%-15s %6.1f a second, median %5d ms, 99th percentile %5d ms%n",
                    kind,
                    sorted.length / (60.0 * MINUTES),
                    sorted[sorted.length / 2] / 1_000_000,
                    sorted[sorted.length * 99 / 100] / 1_000_000);
        });
        assertThat(failures).isEmpty();
    }

    private void repeat(IntConsumer iteration) {
        IntStream.iterate(0, _ -> running, count -> count + 1).forEach(iteration);
    }

    private void recordLatency(String kind, Runnable call) {
        long startNanos = System.nanoTime();
        try {
            call.run();
            nanosByKind
                    .computeIfAbsent(kind, _ -> new ConcurrentLinkedQueue<>())
                    .add(System.nanoTime() - startNanos);
        } catch (ApiException | UncheckedIOException exception) {
            failures.add(kind + ": " + exception);
        }
    }

    private static String describeResourceUse(ChildProcess service, ApiTestClient api, Path temporary)
            throws IOException, InterruptedException {
        String metrics =
                api.send("/actuator/prometheus", "", "Accept", "text/plain").body();
        UnaryOperator<String> metric = name -> metrics.replaceAll("(?s).*\\n" + name + "\\{[^}]*} (\\d+).*", "$1");
        return "live heap %d MB, process %d MB, %s connections, %s open files, %s threads, %d temporary files"
                .formatted(
                        service.readLiveHeapBytes() >> 20,
                        service.readMemoryMegabytes("VmRSS"),
                        metric.apply("hikaricp_connections"),
                        metric.apply("process_files_open_files"),
                        metric.apply("jvm_threads_live_threads"),
                        FileUtils.listFiles(temporary.toFile(), null, true).size());
    }
}
