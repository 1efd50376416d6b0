package dev.polyview.engine.instant;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.descriptor.InputSchema;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the clips of one view one after the other. A pause repeats the last frame. */
final class ConcatenationCursor implements FrameCursor {
    private final InputSchema.View view;
    private final Iterator<TrainingRecordings.Excerpt> excerpts;
    private @Nullable ClipCursor clip;
    private double startSeconds;
    private double endSeconds;
    private double seconds;
    private boolean hasPause;
    private boolean isPaused;

    ConcatenationCursor(InputSchema.View view, List<TrainingRecordings.Excerpt> excerpts) {
        this.view = view;
        this.excerpts = excerpts.iterator();
    }

    @Override
    public boolean advance() {
        isPaused = false;
        while (clip == null || !clip.advance()) {
            if (hasPause && seconds + 1 / view.frameRate() < endSeconds) {
                seconds += 1 / view.frameRate();
                isPaused = true;
                return true;
            }
            if (!excerpts.hasNext()) {
                return false;
            }
            TrainingRecordings.Excerpt excerpt = excerpts.next();
            clip = excerpt.example().openCursor(view);
            startSeconds = endSeconds;
            endSeconds += excerpt.example().seconds() + excerpt.pauseSeconds();
            hasPause = excerpt.pauseSeconds() > 0;
        }
        seconds = startSeconds + clip.seconds();
        return true;
    }

    @Override
    public double seconds() {
        return seconds;
    }

    @Override
    public void readValues(double[] target) {
        requireNonNull(clip).readValues(target);
        if (isPaused) {
            VideoChannels.removeFlow(view.videoTerms(), target);
        }
    }

    @Override
    public boolean lacksPerson() {
        return requireNonNull(clip).lacksPerson();
    }
}
