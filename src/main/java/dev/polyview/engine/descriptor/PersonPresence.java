package dev.polyview.engine.descriptor;

/** Whether a clip shows a person. */
public enum PersonPresence {
    FOUND,
    NOT_FOUND,
    /** The clip is a table or a tight crop, or has features that do not record it. */
    NOT_SEARCHED;

    /** A person in less than this fraction of a clip is a false detection, within the following bounds on the frame count. */
    private static final double MIN_FRAME_FRACTION = 0.1;

    private static final int MIN_REQUIRED_FRAMES = 8;
    private static final int MAX_REQUIRED_FRAMES = 40;

    static PersonPresence of(long personFrameCount, int frameCount) {
        return personFrameCount
                        >= Math.min(
                                frameCount / 2.0,
                                Math.clamp(MIN_FRAME_FRACTION * frameCount, MIN_REQUIRED_FRAMES, MAX_REQUIRED_FRAMES))
                ? FOUND
                : NOT_FOUND;
    }
}
