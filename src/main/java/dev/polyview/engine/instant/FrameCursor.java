package dev.polyview.engine.instant;

/** Reads the frames of one view in time order. Times are in the schema's seconds. */
public interface FrameCursor {
    /** Moves to the next frame. Returns false if there is none yet. */
    boolean advance();

    double seconds();

    /** Writes the columns that the view uses to {@code target}, with NaN for a missing value. */
    void readValues(double[] target);

    /** Returns true if a person was searched for in the frame, and not found. */
    boolean lacksPerson();
}
