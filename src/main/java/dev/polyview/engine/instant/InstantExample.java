package dev.polyview.engine.instant;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceResampler;
import java.util.Map;

/** A training sequence. Its clips may be spans of longer recordings. */
public final class InstantExample {
    final String actor;
    final int labelIndex;
    private final Map<String, Clip> clips;
    private final SequenceResampler resampler;
    private final double seconds;

    public InstantExample(InputSchema schema, String actor, int labelIndex, Map<String, Clip> clips) {
        this.actor = actor;
        this.labelIndex = labelIndex;
        this.clips = clips;
        resampler = new SequenceResampler(schema, clips);
        seconds = resampler.computeDurationSeconds() + 1 / schema.frameRate();
    }

    double seconds() {
        return seconds;
    }

    boolean hasView(InputSchema.View view) {
        return clips.containsKey(view.name());
    }

    Clip getClip(InputSchema.View view) {
        return requireNonNull(clips.get(view.name()));
    }

    ClipCursor openCursor(InputSchema.View view) {
        return new ClipCursor(resampler, view, getClip(view));
    }

    /** Returns whether the recordings are much longer than the sequence, and so show what precedes or follows it. */
    boolean hasContext() {
        return clips.values().stream()
                .allMatch(clip -> clip.features().timestamps().frameCount() > 1.25 * clip.frameCount());
    }
}
