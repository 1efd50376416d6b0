package dev.polyview.service.streams;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.continuous.StreamRecognizer;
import dev.polyview.engine.continuous.StreamRecognizer.ViewInput;
import dev.polyview.engine.io.MessageText;
import dev.polyview.engine.recognition.Recognizer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Validates the fields of a client's messages, and passes their data to a {@link StreamRecognizer}. It is not thread-safe. */
final class StreamInput implements AutoCloseable {
    private final Map<String, ViewInput> views;
    private final StreamOutput output;
    private final StreamRecognizer recognizer;
    private final LateViewPolicy lateViewPolicy = new LateViewPolicy();

    StreamInput(Recognizer modelRecognizer, Map<String, ViewInput> views, StreamOutput output) {
        this.views = views;
        this.output = output;
        recognizer = new StreamRecognizer(modelRecognizer, views, output::sendState, output::sendSegment);
    }

    static Map<String, ViewInput> parseViews(ClientMessage.Start start, List<String> modelViews) {
        if (start.views() == null || start.views().isEmpty()) {
            throw new BadInputException("views must have one or more of the model's views %s", modelViews);
        }
        Map<String, ViewInput> views = new TreeMap<>();
        start.views().forEach((name, view) -> {
            if (!modelViews.contains(name)) {
                throw new BadInputException(
                        "views has %s, but the model's views are %s", MessageText.quote(name), modelViews);
            }
            views.put(name, view == null ? new ViewInput(null, List.of()) : parseView("views." + name, view));
        });
        return views;
    }

    private static ViewInput parseView(String field, ClientMessage.Start.View view) {
        if (view.rate() != null && !(view.rate() > 0 && Double.isFinite(view.rate()))) {
            throw new BadInputException("%s.rate must be a positive number, but is %s", field, view.rate());
        }
        List<String> columns = new ArrayList<>();
        if (view.columns() != null) {
            for (String column : view.columns()) {
                if (column == null || column.isBlank()) {
                    throw new BadInputException("%s.columns[%d] must be a name", field, columns.size());
                }
                columns.add(column);
            }
        }
        return new ViewInput(view.rate(), List.copyOf(columns));
    }

    /** {@code waitedNanos} is the time for which the server waited for the message. */
    void addFrames(ClientMessage.Frames message, long waitedNanos) {
        String view = requireStartedView(message.view());
        List<double @Nullable []> frames = message.frames();
        List<@Nullable Double> seconds = message.seconds();
        if (frames == null) {
            throw new BadInputException("frames is required");
        }
        if (seconds != null && seconds.size() != frames.size()) {
            throw new BadInputException("seconds has %d values, but frames has %d", seconds.size(), frames.size());
        }
        if (seconds == null && !frames.isEmpty() && !hasRate(view)) {
            throw new BadInputException("seconds is required, because start gave no rate for view '%s'", view);
        }
        for (int index = 0; index < frames.size() && output.isOpen(); index++) {
            double[] values = frames.get(index);
            if (values == null) {
                throw new BadInputException("frames[%d] must be a list", index);
            }
            try {
                recognizer.addFrame(view, seconds == null ? null : requireSeconds(seconds.get(index)), values);
            } catch (BadInputException exception) {
                throw exception.withLocation("frames[" + index + "]");
            }
        }
        suspendLateViews(view, waitedNanos);
    }

    /** {@code waitedNanos} is the time for which the server waited for the message. */
    void addImage(ClientMessage.Image message, long waitedNanos) {
        String view = requireStartedView(message.view());
        recognizer.addImage(view, requireSeconds(message.seconds()), decodeImage(message.contentBase64()));
        suspendLateViews(view, waitedNanos);
    }

    /** Sends the pending states and segments. */
    void finish() {
        recognizer.finish();
    }

    @Override
    public void close() {
        recognizer.close();
    }

    private boolean hasRate(String view) {
        return requireNonNull(views.get(view)).rate() != null;
    }

    private void suspendLateViews(String messageView, long waitedNanos) {
        lateViewPolicy
                .selectViewsToSuspend(messageView, waitedNanos, recognizer.findLateViews())
                .forEach(recognizer::suspendView);
    }

    private String requireStartedView(@Nullable String view) {
        if (view == null || !views.containsKey(view)) {
            throw new BadInputException(
                    "view must be one of the views in start, %s, but is %s",
                    views.keySet(), view == null ? "missing" : MessageText.quote(view));
        }
        return view;
    }

    private static double requireSeconds(@Nullable Double seconds) {
        if (seconds == null || !Double.isFinite(seconds)) {
            throw new BadInputException("seconds must be a finite number, but is %s", seconds);
        }
        return seconds;
    }

    private static byte[] decodeImage(@Nullable String base64) {
        String text = requireNonNullElse(base64, "");
        if (text.isEmpty()) {
            throw new BadInputException("contentBase64 is required");
        }
        try {
            return Base64.getDecoder().decode(text.replace("\n", "").replace("\r", ""));
        } catch (IllegalArgumentException _) {
            throw new BadInputException("contentBase64 is not Base64");
        }
    }
}
