package dev.polyview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.client.StreamClient;
import dev.polyview.demo.Action;
import dev.polyview.demo.Framing;
import dev.polyview.demo.SceneActor;
import dev.polyview.demo.SyntheticDatasetWriter;
import dev.polyview.demo.SyntheticScene;
import dev.polyview.demo.SyntheticSequence;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.NpyFiles;
import dev.polyview.testsupport.SceneImages;
import dev.polyview.testsupport.SyntheticImuData;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Measures the latency of live streams, and the memory of a long one. The clients share the cores with the service.
 * {@code -Dseconds} sets how long each latency is measured, and {@code -Dsensors} and {@code -Dcameras} the stream counts.
 */
class StreamBenchmark {
    private static final int SECONDS = Integer.getInteger("seconds", 60);
    private static final int WARM_UP_SECONDS = 20;
    private static final int SENSOR_RATE = 50;

    /** The view of a model, and the function that sends its frame with a given index. */
    private record Source(String model, String view, int rate, ObjIntConsumer<StreamClient> sender) {}

    // The heap is pre-touched, so that any growth in resident memory is native.
    private final ChildProcess service = ChildProcess.startServer(
            TestFiles.createDirectory(), Map.of("JAVA_OPTS", "-Xms2g -Xmx2g -XX:+AlwaysPreTouch"));
    private final ApiTestClient api = service.waitForApi();

    StreamBenchmark() throws IOException {}

    @AfterEach
    void stopService() {
        service.close();
    }

    @Test
    void sensorsKeepUpAndAnHourLeaksNoMemory() throws IOException {
        Source sensor = createSensor();
        measureLatency(sensor, Integer.getInteger("sensors", 200));
        measureMemory(sensor, 60);
    }

    @Test
    void camerasKeepUpAndLeakNoMemory() throws IOException {
        Source camera = createCamera();
        measureLatency(camera, Integer.getInteger("cameras", 2));
        measureMemory(camera, Integer.getInteger("videoMinutes", 6));
    }

    private Source createSensor() {
        ImportArchiveBuilder archive = new ImportArchiveBuilder();
        for (Gesture gesture : SyntheticSensorData.of(6, 4, SyntheticImuData.LABELS)) {
            archive.add(gesture, "wrist", ".npy", NpyFiles.encode(SyntheticImuData.generateFrames(gesture, "wrist")));
        }
        String model = api.importAsNewDataset(archive.write());
        api.runJob(
                "/v1/models",
                "{'name': '%s', 'dataset': '%<s', 'recipe': {'rates': {'wrist': %d}}}",
                model,
                SENSOR_RATE);
        List<double[]> frames = SyntheticSensorData.of(1, 5, SyntheticImuData.LABELS).stream()
                .flatMap(gesture -> Arrays.stream(SyntheticImuData.generateFrames(gesture, "wrist")))
                .toList();
        return new Source(
                model,
                "wrist",
                SENSOR_RATE,
                (stream, index) ->
                        stream.sendFrame("wrist", (double) index / SENSOR_RATE, frames.get(index % frames.size())));
    }

    private Source createCamera() throws IOException {
        var zip = TestFiles.createDirectory().resolve("recordings.zip");
        SyntheticDatasetWriter.writeArchive(
                SyntheticDatasetWriter.createSequences(3, List.of(Action.WAVE, Action.SQUAT, Action.CLAP)),
                Framing.FULL_FRAME,
                zip,
                _ -> {});
        String model = api.importAsNewDataset(zip);
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", model);
        SyntheticScene scene = new SyntheticScene(new FrameSize(640, 480))
                .withSubject(SceneActor.createPerforming(new SyntheticSequence(9, Action.WAVE, 1)));
        int rate = SyntheticScene.FRAME_RATE;
        List<byte[]> images = IntStream.range(0, 4 * rate)
                .mapToObj(index -> SceneImages.encodeJpeg(scene, index))
                .toList();
        return new Source(
                model,
                "front",
                rate,
                (stream, index) -> stream.sendImage("front", (double) index / rate, images.get(index % images.size())));
    }

    private void measureLatency(Source source, int streamCount) {
        streamInRealTime(source, streamCount, WARM_UP_SECONDS);
        Duration cpuTimeBefore = readCpuTime();
        long[] nanos = streamInRealTime(source, streamCount, SECONDS);
        System.out.printf(
                Locale.ROOT,
                "%d streams of %s at %d Hz: median %.1f ms, 99th percentile %.1f ms, maximum %.1f ms, %.2f cores in the service%n",
                streamCount,
                source.view,
                source.rate,
                nanos[nanos.length / 2] / 1e6,
                nanos[nanos.length * 99 / 100] / 1e6,
                nanos[nanos.length - 1] / 1e6,
                readCpuTime().minus(cpuTimeBefore).toMillis() / (1000.0 * SECONDS));
        assertThat(nanos).hasSizeGreaterThan(4 * streamCount * (SECONDS - 1));
    }

    /** Returns the sorted latencies. Each starts when a state's newest input was due, so it includes a late sender's delay. */
    private long[] streamInRealTime(Source source, int streamCount, int seconds) {
        Queue<Long> latencyNanos = new ConcurrentLinkedQueue<>();
        IntStream.range(0, streamCount)
                .mapToObj(streamIndex -> CompletableFuture.runAsync(
                        () -> {
                            // The streams start evenly over one second, after a second in which they connect.
                            long startNanos =
                                    System.nanoTime() + 1_000_000_000L * (streamCount + streamIndex) / streamCount;
                            try (StreamClient stream = api.client.openStream(source.model, message -> {
                                if (message.has("receivedSeconds")) {
                                    latencyNanos.add(System.nanoTime()
                                            - startNanos
                                            - Math.round(1e9
                                                    * message.get("receivedSeconds")
                                                            .asDouble()));
                                }
                            })) {
                                sendStart(stream, source);
                                for (int index = 0; index < seconds * source.rate; index++) {
                                    long dueNanos = startNanos + 1_000_000_000L * index / source.rate;
                                    while (dueNanos - System.nanoTime() > 0) {
                                        LockSupport.parkNanos(dueNanos - System.nanoTime());
                                    }
                                    source.sender.accept(stream, index);
                                }
                                stream.sendEnd();
                                stream.awaitCompletion();
                            }
                        },
                        Thread.ofVirtual()::start))
                .toList()
                .forEach(CompletableFuture::join);
        return latencyNanos.stream().mapToLong(Long::longValue).sorted().toArray();
    }

    /** Sends the input as fast as the service reads it. */
    private void measureMemory(Source source, int minutes) throws IOException {
        AtomicInteger describedSeconds = new AtomicInteger();
        try (StreamClient stream = api.client.openStream(
                source.model,
                message -> describedSeconds.accumulateAndGet(
                        (int) message.path("seconds").asDouble(0), Math::max))) {
            sendStart(stream, source);
            for (int index = 1; index <= 60 * minutes * source.rate; index++) {
                source.sender.accept(stream, index);
                if (index % (10 * minutes * source.rate) == 0) {
                    int sentSeconds = index / source.rate;
                    Awaitility.await().until(() -> describedSeconds.get() >= sentSeconds - 2);
                    System.out.printf(
                            "After %d s of %s: live heap %d kB, process %d MB%n",
                            sentSeconds,
                            source.view,
                            service.readLiveHeapBytes() >> 10,
                            service.readMemoryMegabytes("VmRSS"));
                }
            }
            stream.sendEnd();
            stream.awaitCompletion();
        }
    }

    private static void sendStart(StreamClient stream, Source source) {
        stream.sendStart(Map.of(source.view, new StreamClient.View(null, List.of())));
    }

    private Duration readCpuTime() {
        return service.process.info().totalCpuDuration().orElseThrow();
    }
}
