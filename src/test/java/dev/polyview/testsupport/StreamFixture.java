package dev.polyview.testsupport;

import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A sensor model on the shared server, and recordings to stream to it. */
public final class StreamFixture {
    public static final int FRAME_RATE = 25;
    public static final String WRIST_START = "{'type': 'start', 'views': {'wrist': {'rate': 25}}}";

    private static final int GESTURE_FRAME_COUNT = 40;
    private static String model;

    private StreamFixture() {}

    /** Returns the name of the model, which is trained on the first call. */
    public static synchronized String getModel() {
        if (model == null) {
            ApiTestClient api = SharedTestServer.getClient();
            model = api.importAsNewDataset(
                    ImportArchiveBuilder.of(SyntheticSensorData.of(5, 2)).write());
            api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", model);
        }
        return model;
    }

    /** Returns an unseen actor's gestures of 1.6 s each, which cycle through {@link SyntheticSensorData#LABELS}. */
    public static double[][] generateFrames(String view, int gestureCount) {
        return IntStream.range(0, gestureCount)
                .mapToObj(index -> new Gesture(
                        6, SyntheticSensorData.LABELS.get(index % SyntheticSensorData.LABELS.size()), index))
                .flatMap(gesture -> Arrays.stream(gesture.generateFrames(view, GESTURE_FRAME_COUNT)))
                .toArray(double[][]::new);
    }

    /** Sends enough of the wrist view for a state. */
    public static TestStream sendGestures(TestStream stream) {
        return stream.sendFrames("wrist", generateFrames("wrist", 2), 0, Integer.MAX_VALUE);
    }
}
