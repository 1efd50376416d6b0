package dev.polyview.service.streams;

import static dev.polyview.testsupport.StreamFixture.FRAME_RATE;
import static dev.polyview.testsupport.StreamFixture.WRIST_START;
import static dev.polyview.testsupport.StreamFixture.generateFrames;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.StreamFixture;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.TestFiles;
import dev.polyview.testsupport.TestStream;
import dev.polyview.testsupport.VideoFixtures;
import dev.polyview.testsupport.VideoFixtures.IntensityFunction;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class StreamTest {
    private static final String BOTH_SENSORS_START =
            "{'type': 'start', 'views': {'ankle': {'rate': 25}, 'wrist': {'rate': 25, 'columns': ['x', 'y', 'z', 'w']}}}";

    private final ApiTestClient api = SharedTestServer.getClient();
    private final String model = StreamFixture.getModel();

    @Test
    void sendsTheSameStatesAndSegmentsForAnyChunking() {
        List<JsonNode> messages = streamBothSensors(1);

        assertThat(streamBothSensors(7)).isEqualTo(messages);
        assertThat(streamBothSensors(1000)).isEqualTo(messages);
        assertThat(selectType(messages, "state")).hasSizeGreaterThan(4 * 14).allSatisfy(state -> {
            assertThat(state.propertyNames())
                    .containsExactly(
                            "type", "seconds", "receivedSeconds", "label", "probability", "repetitions", "warnings");
            assertThat(state.get("receivedSeconds").asDouble()
                            - state.get("seconds").asDouble())
                    .isBetween(0.0, 1.0);
        });
        List<JsonNode> segments = selectType(messages, "segment");
        assertThat(segments)
                .extracting(segment -> segment.get("label").asString())
                .containsSequence(SyntheticSensorData.LABELS);
        assertThat(segments.getFirst().propertyNames())
                .contains("startSeconds", "endSeconds", "probability", "repetitions");
    }

    @Test
    void clientCanSendTenMinutesInOneMessageBeforeItReads() {
        double[][] frames = generateFrames("wrist", 375);

        List<JsonNode> messages = new TestStream(api, model)
                .send(WRIST_START)
                .sendFrames("wrist", frames, 0, frames.length)
                .finish();

        assertThat(selectType(messages, "state")).hasSizeBetween(2990, 3010);
    }

    @Test
    void acceptsTimestampsAndMissingValues() {
        TestStream stream = new TestStream(api, model).send("{'views': {'wrist': {}}, 'type': 'start'}");
        double[][] frames = generateFrames("wrist", 3);
        for (int index = 0; index < frames.length; index++) {
            String values = index % 10 == 5 ? "[null, NaN, 0, 0]" : Arrays.toString(frames[index]);
            stream.send(
                    "{'type': 'frames', 'view': 'wrist', 'frames': [%s], 'seconds': [%s]}",
                    values, 1000 + index / 25.0);
        }

        assertThat(selectType(stream.finish(), "state")).isNotEmpty().allSatisfy(state -> {
            assertThat(state.get("seconds").asDouble()).isBetween(1000.0, 1005.0);
            assertThat(state.get("probability").asDouble()).isBetween(0.0, 1.0);
        });
    }

    @Test
    void continuesInRealTimeWithoutASilentViewAndAcceptsItsLateFrames() {
        TestStream stream = new TestStream(api, model).send(BOTH_SENSORS_START);
        double[][] wrist = generateFrames("wrist", 30);
        AtomicInteger sentCount = new AtomicInteger(2 * FRAME_RATE);
        stream.sendFrames("wrist", wrist, 0, sentCount.get());

        // The input stays below the minute after which the engine itself suspends a view.
        await().pollInterval(Duration.ofMillis(100))
                .until(() -> !stream.sendFrames("wrist", wrist, sentCount.get(), sentCount.incrementAndGet())
                        .readMessages()
                        .isEmpty());
        stream.sendFrames("ankle", generateFrames("ankle", 30), 0, wrist.length)
                .sendFrames("wrist", wrist, sentCount.get(), wrist.length);

        assertThat(selectType(stream.finish(), "state"))
                .extracting(state -> state.get("seconds").asDouble())
                .isSorted()
                .doesNotHaveDuplicates()
                .hasSizeGreaterThan(4 * 48);
    }

    @Test
    void recognisesASensorAndACameraTogether() throws IOException {
        ImportArchiveBuilder archive = new ImportArchiveBuilder();
        for (Gesture gesture : SyntheticSensorData.of(3, 1)) {
            Path video = VideoFixtures.writeVideo(
                    TestFiles.createDirectory().resolve("clip.avi"),
                    "mjpeg",
                    createTexture(gesture.label(), gesture.actor()),
                    _ -> {});
            archive.add(gesture, "camera", ".avi", Files.readAllBytes(video));
            archive.add(
                    gesture,
                    "wrist",
                    ".csv",
                    ImportArchiveBuilder.toCsv(gesture.generateFrames("wrist", VideoFixtures.FRAME_COUNT)));
        }
        String name = api.importAsNewDataset(archive.write());
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", name);
        double[][] wrist = new Gesture(4, "push", 1).generateFrames("wrist", VideoFixtures.FRAME_COUNT);

        TestStream stream =
                new TestStream(api, name).send("{'type': 'start', 'views': {'camera': {}, 'wrist': {'rate': 25}}}");
        for (int index = 0; index < wrist.length; index++) {
            double seconds = (double) index / FRAME_RATE;
            stream.sendFrames("wrist", wrist, index, index + 1)
                    .sendImage(
                            "camera",
                            seconds,
                            VideoFixtures.encodeImage(
                                    createTexture("push", 2), new FrameSize(96, 128), seconds, false));
        }

        assertThat(selectType(stream.finish(), "segment"))
                .extracting(segment -> segment.get("label").asString())
                .containsExactly("push");
        new TestStream(api, name)
                .send("{'type': 'start', 'views': {'camera': {}}}")
                .sendImage("camera", 0, new byte[3 << 20])
                .assertError(422)
                .contains("neither JPEG nor PNG");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        400 | {'type': 'start'                                                | the message is not valid JSON
        422 | []                                                              | the message must be an object
        422 | null                                                            | type must be one of [start, frames, image, end]
        422 | {'type': 'begin'}                                               | type must be one of [start, frames, image, end]
        422 | {'type': 'end'}                                                 | the first message must have the type start
        422 | {'type': 'start'}                                               | one or more of the model's views [ankle, wrist]
        422 | {'type': 'start', 'view': 'wrist'}                              | view is not a known field
        422 | {'type': 'start', 'views': {'knee': {}}}                        | views has 'knee'
        422 | {'type': 'start', 'views': {'wrist': {'rate': 0}}}              | views.wrist.rate must be a positive number
        422 | {'type': 'start', 'views': {'wrist': {'columns': ['x', null]}}} | views.wrist.columns[1] must be a name
        """)
    void rejectsAnInvalidFirstMessage(int status, String message, String expectedDetail) {
        new TestStream(api, model).send("%s", message).assertError(status).contains(expectedDetail);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        'start', 'views': {'wrist': {}}                                     | already started
        'frames', 'view': 'ankle', 'frames': []                             | view must be one of the views in start, [wrist]
        'frames', 'view': 'wrist'                                           | frames is required
        'frames', 'view': 'wrist', 'frames': [1, 2, 3, 4]                   | frames[0] must be a list
        'frames', 'view': 'wrist', 'frames': [null], 'seconds': [0]         | frames[0] must be a list
        'frames', 'view': 'wrist', 'frames': [[1, 'a']]                     | frames[0][1] must be a number
        'frames', 'view': 'wrist', 'frames': [[1, 2, 3, 4]]                 | seconds is required
        'frames', 'view': 'wrist', 'frames': [[1, 2, 3, 4]], 'seconds': []  | seconds has 0 values, but frames has 1
        'frames', 'view': 'wrist', 'frames': [[1, 2]], 'seconds': [null]    | frames[0]: seconds must be a finite number
        'frames', 'view': 'wrist', 'frames': [[1, 2]], 'seconds': [0]       | 4 columns
        'image', 'view': 'wrist', 'contentBase64': 'AAAA'                   | seconds must be a finite number
        'image', 'view': 'wrist', 'seconds': 0                              | contentBase64 is required
        'image', 'view': 'wrist', 'seconds': 0, 'contentBase64': 'data:,a'  | contentBase64 is not Base64
        """)
    void rejectsAnInvalidLaterMessage(String fields, String expectedDetail) {
        new TestStream(api, model)
                .send("{'type': 'start', 'views': {'wrist': {}}}")
                .send("{'type': %s}", fields)
                .assertError(422)
                .contains(expectedDetail);
    }

    @Test
    void rejectsBinaryAndOversizedMessagesWhileTheClientKeepsSending() {
        TestStream binary = new TestStream(api, model);
        binary.socket.sendBinary(ByteBuffer.allocate(4), true).join();
        binary.assertError(422).contains("binary");

        new TestStream(api, model)
                .send(WRIST_START)
                .send("%s", " ".repeat(MessageBuffer.MAX_LENGTH + (8 << 20)))
                .assertError(413)
                .contains("16,777,216");
        new TestStream(new ApiTestClient(api.address, ""), model)
                .send("%s", " ".repeat(1 << 20))
                .assertError(413)
                .contains("65,536");
    }

    private List<JsonNode> streamBothSensors(int chunkLength) {
        TestStream stream = new TestStream(api, model).send(BOTH_SENSORS_START);
        double[][] ankle = generateFrames("ankle", 9);
        double[][] wrist = generateFrames("wrist", 9);
        for (int index = 0; index < wrist.length; index += chunkLength) {
            stream.sendFrames("ankle", ankle, index, index + chunkLength)
                    .sendFrames("wrist", wrist, index, index + chunkLength);
        }
        return stream.finish();
    }

    private static IntensityFunction createTexture(String label, int actor) {
        double angle = 2 * SyntheticSensorData.LABELS.indexOf(label) + 0.1 * actor;
        return VideoFixtures.createMovingTexture(0.2 * Math.cos(angle), 0.2 * Math.sin(angle));
    }

    private static List<JsonNode> selectType(List<JsonNode> messages, String type) {
        return messages.stream()
                .filter(message -> message.get("type").asString().equals(type))
                .toList();
    }
}
