package dev.polyview.demo;

import dev.polyview.engine.io.video.FrameSize;

/**
 * The resolution and field of view of a camera.
 *
 * @param fieldHeightMeters the height that the frame covers at the distance of the world origin
 */
public record Framing(FrameSize size, double fieldHeightMeters) {
    /** Shows the room around the actor, who has to be found by pose tracking. */
    public static final Framing FULL_FRAME = new Framing(new FrameSize(320, 240), 3);

    /** Shows only the actor, at a resolution for which pose tracking is skipped. */
    public static final Framing TIGHT_CROP = new Framing(new FrameSize(72, 96), 2.5);
}
