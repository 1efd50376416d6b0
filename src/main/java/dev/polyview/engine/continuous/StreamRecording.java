package dev.polyview.engine.continuous;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.instant.FrameCursor;
import dev.polyview.engine.math.Median;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The views of a stream that has started.
 *
 * @param originSeconds the input's time of the first frame
 * @param timeScale the schema's seconds in one second of the input's clock
 */
record StreamRecording(Collection<StreamView> views, double originSeconds, double timeScale) implements Recording {
    /** A model without a known frame rate assumes that the input has that of its training clips, measured over these frames. */
    private static final int RATE_FRAME_COUNT = 12;

    private static final double MAX_TIME_SCALE = 100;

    /** Returns nothing while a view that is awaited has too few frames, unless the stream {@code hasEnded}. */
    static Optional<StreamRecording> start(InputSchema schema, Collection<StreamView> views, boolean hasEnded) {
        Predicate<StreamView> isReady = view ->
                view.frameCount() >= (schema.hasKnownRate() || view.rate != null || hasEnded ? 1 : RATE_FRAME_COUNT);
        List<StreamView> readyViews = views.stream().filter(isReady).toList();
        if (readyViews.isEmpty() || !(hasEnded || views.stream().allMatch(isReady.or(view -> view.isSuspended)))) {
            return Optional.empty();
        }
        return Optional.of(new StreamRecording(
                views,
                readyViews.stream()
                        .mapToDouble(view -> view.getSeconds(0))
                        .min()
                        .orElseThrow(),
                schema.hasKnownRate() ? 1 : measureTimeScale(readyViews.getFirst())));
    }

    private static double measureTimeScale(StreamView view) {
        double interval = Median.of(IntStream.range(1, Math.min(RATE_FRAME_COUNT, view.frameCount()))
                .mapToDouble(frame -> view.getSeconds(frame) - view.getSeconds(frame - 1)));
        double rate = view.rate != null ? view.rate : interval > 0 ? 1 / interval : view.schema.frameRate();
        double timeScale = rate / view.schema.frameRate();
        if (Math.max(timeScale, 1 / timeScale) > MAX_TIME_SCALE) {
            throw new BadInputException(
                    "view '%s' has %.3g frames per second, but must have from %.3g to %.3g; check its rate or the unit of seconds",
                    view.schema.name(),
                    rate,
                    view.schema.frameRate() / MAX_TIME_SCALE,
                    view.schema.frameRate() * MAX_TIME_SCALE);
        }
        return timeScale;
    }

    @Override
    public Map<String, FrameCursor> openCursors() {
        return views.stream()
                .collect(Collectors.toMap(view -> view.schema.name(), view -> view.openCursor(this::fromInputSeconds)));
    }

    @Override
    public Map<String, Clip> sliceClips(double startSeconds, double endSeconds) {
        Map<String, Clip> clips = new HashMap<>();
        for (StreamView view : views) {
            view.sliceClip(toInputSeconds(startSeconds), toInputSeconds(endSeconds), originSeconds)
                    .ifPresent(clip -> clips.put(view.schema.name(), clip));
        }
        return clips;
    }

    @Override
    public double toInputSeconds(double seconds) {
        return originSeconds + seconds / timeScale;
    }

    double fromInputSeconds(double inputSeconds) {
        return (inputSeconds - originSeconds) * timeScale;
    }
}
