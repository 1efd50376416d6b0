package dev.polyview.engine.continuous;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.instant.InstantEncoder;
import dev.polyview.engine.io.MessageText;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.Recognizer;
import dev.polyview.engine.recognition.Segment;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Recognises a live stream. It reads a step once every view that is not suspended has passed its end, so the output does
 * not depend on how the views' frames are interleaved. It is not thread-safe, and holds native memory until it is closed.
 */
public final class StreamRecognizer implements AutoCloseable {
    /** A view is late if it is this far behind the newest input, beyond two of its own frame intervals. */
    private static final double MAX_LAG_SECONDS = 1;

    /** A view that is this far behind is suspended, which bounds the other views' buffers. */
    private static final double MAX_WAIT_SECONDS = 60;

    /** A larger distance from the newest input is a wrong unit or another clock. */
    private static final double MAX_JUMP_SECONDS = 600;

    // Each second of input costs time, so a stream may span only this long plus this multiple of its frames' usual
    // time.
    private static final double MAX_TOTAL_GAP_SECONDS = 3600;
    private static final double MAX_SLOWDOWN = 100;

    /**
     * The format of a view's input.
     *
     * @param rate frames per second, for frames without timestamps
     * @param columns empty if the columns are unnamed
     */
    public record ViewInput(@Nullable Double rate, List<String> columns) {}

    private final Recognizer recognizer;
    private final SortedMap<String, StreamView> views = new TreeMap<>();
    private final Consumer<State> stateListener;
    private final Consumer<Segment> segmentListener;
    private @Nullable StreamDecoder decoder;
    private double firstSeconds = Double.NaN;
    private double newestSeconds = Double.NaN;

    public StreamRecognizer(
            Recognizer recognizer,
            Map<String, ViewInput> inputs,
            Consumer<State> stateListener,
            Consumer<Segment> segmentListener) {
        recognizer.requireKnownViews(inputs.keySet());
        this.recognizer = recognizer;
        this.stateListener = stateListener;
        this.segmentListener = segmentListener;
        for (InputSchema.View view : recognizer.model().projection().schema().views()) {
            ViewInput input = inputs.get(view.name());
            if (input != null) {
                runForView(
                        view.name(),
                        () -> views.put(
                                view.name(),
                                new StreamView(view, input, computeMaxSeconds(recognizer.model(), inputs.size()))));
            }
        }
    }

    /** Returns a bound on the memory that a stream with these views retains. */
    public static long estimateBytes(Model model, Collection<String> viewNames) {
        return model.projection().schema().views().stream()
                .filter(view -> viewNames.contains(view.name()))
                .mapToLong(view -> StreamView.estimateBytes(view, computeMaxSeconds(model, viewNames.size()))
                        + InstantEncoder.MAX_BYTES)
                .sum();
    }

    /** Adds a frame of a table, with NaN for a missing value. Without {@code seconds}, the view's rate gives its time. */
    public void addFrame(String viewName, @Nullable Double seconds, double[] values) {
        addInput(viewName, seconds, (view, time) -> view.addFrame(time, values));
    }

    /** Adds a JPEG or PNG image. */
    public void addImage(String viewName, double seconds, byte[] encodedImage) {
        addInput(viewName, seconds, (view, time) -> view.addImage(time, encodedImage));
    }

    /** Returns the views that are so far behind the newest input that they delay the states. */
    public Set<String> findLateViews() {
        return views.values().stream()
                .filter(view ->
                        !view.isSuspended && computeLagSeconds(view) > MAX_LAG_SECONDS + 2 / view.schema.frameRate())
                .map(view -> view.schema.name())
                .collect(Collectors.toSet());
    }

    /** Stops waiting for a view until it has caught up. Its frames before then do not contribute to the states. */
    public void suspendView(String viewName) {
        getView(viewName).isSuspended = true;
        decodeAvailableSteps(/* hasEnded= */ false);
    }

    /** Emits the remaining states and segments. */
    public void finish() {
        views.values().forEach(StreamView::finish);
        decodeAvailableSteps(/* hasEnded= */ true);
    }

    @Override
    public void close() {
        views.values().forEach(StreamView::close);
    }

    private void addInput(String viewName, @Nullable Double timestamp, ObjDoubleConsumer<StreamView> adder) {
        StreamView view = getView(viewName);
        runForView(viewName, () -> {
            double seconds = view.resolveSeconds(timestamp);
            if (Math.abs(seconds - newestSeconds) > MAX_JUMP_SECONDS) {
                throw new BadInputException(
                        "the time %.3f s is over %.0f s from the newest input at %.3f s; all views must use seconds on one clock",
                        seconds, MAX_JUMP_SECONDS, newestSeconds);
            }
            double nominalSeconds = views.values().stream()
                    .mapToDouble(StreamView::computeNominalSeconds)
                    .sum();
            if (seconds - firstSeconds > MAX_TOTAL_GAP_SECONDS + MAX_SLOWDOWN * nominalSeconds) {
                throw new BadInputException(
                        "the mean frame rate is under 1/%.0f of the model's; check the rate or the unit of seconds",
                        MAX_SLOWDOWN);
            }
            adder.accept(view, seconds);
            firstSeconds = Double.isNaN(firstSeconds) ? seconds : firstSeconds;
            newestSeconds = Double.isNaN(newestSeconds) ? seconds : Math.max(newestSeconds, seconds);
        });
        view.isSuspended &= computeLagSeconds(view) > MAX_LAG_SECONDS;
        views.values().forEach(other -> other.isSuspended |= computeLagSeconds(other) > MAX_WAIT_SECONDS);
        decodeAvailableSteps(/* hasEnded= */ false);
    }

    private void decodeAvailableSteps(boolean hasEnded) {
        if (decoder == null) {
            decoder = StreamRecording.start(recognizer.model().projection().schema(), views.values(), hasEnded)
                    .map(recording -> new StreamDecoder(recognizer, recording, stateListener, segmentListener))
                    .orElse(null);
        }
        if (decoder != null) {
            decoder.readUntil(views.values().stream()
                    .filter(view -> !view.isSuspended && !hasEnded)
                    .mapToDouble(StreamView::getNewestSeconds)
                    .min()
                    .orElseGet(() -> views.values().stream()
                            .mapToDouble(StreamView::getNewestSeconds)
                            .max()
                            .orElseThrow()));
            if (hasEnded) {
                decoder.finish();
            }
        }
    }

    private double computeLagSeconds(StreamView view) {
        return newestSeconds
                - (view.getInputSeconds() > Double.NEGATIVE_INFINITY ? view.getInputSeconds() : firstSeconds);
    }

    private StreamView getView(String name) {
        StreamView view = views.get(name);
        if (view == null) {
            throw new BadInputException(
                    "view %s is not one of the stream's views %s", MessageText.quote(name), views.keySet());
        }
        return view;
    }

    /** Frames are removed in batches, so somewhat more than the necessary ones are held. */
    private static double computeMaxSeconds(Model model, int viewCount) {
        return 1.25
                * (StreamDecoder.countRetainedSteps(model) * model.selectStepSeconds()
                        + (viewCount > 1 ? MAX_WAIT_SECONDS : 0));
    }

    private static void runForView(String viewName, Runnable action) {
        try {
            action.run();
        } catch (BadInputException exception) {
            throw exception.withLocation("view '" + viewName + "'");
        }
    }
}
