package dev.polyview.engine.continuous;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.instant.FrameCursor;
import java.util.Map;

/** The input of a {@link ContinuousRecognizer}. Times are the schema's seconds since its start. */
interface Recording {
    /** Returns a cursor at the start of each view. It is called once. */
    Map<String, FrameCursor> openCursors();

    /** Returns the views that have at least two frames in the interval. */
    Map<String, Clip> sliceClips(double startSeconds, double endSeconds);

    /** Returns the schema's seconds in one second of the input's clock. */
    double timeScale();

    /** Converts a time to the clock on which it is reported. */
    double toInputSeconds(double seconds);
}
