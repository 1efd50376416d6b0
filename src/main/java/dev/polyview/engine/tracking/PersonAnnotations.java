package dev.polyview.engine.tracking;

import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.annotation.MaskFile;
import org.jspecify.annotations.Nullable;

/** The user's annotations of the person's location. If both are present, the mask takes precedence over the boxes. */
public record PersonAnnotations(
        @Nullable MaskFile mask, @Nullable MediaFile boxes) {
    public static final PersonAnnotations NONE = new PersonAnnotations(null, null);
}
