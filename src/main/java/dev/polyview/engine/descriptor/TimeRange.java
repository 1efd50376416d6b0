package dev.polyview.engine.descriptor;

import dev.polyview.engine.BadInputException;
import org.jspecify.annotations.Nullable;

/**
 * The half-open time range of a recording that belongs to a sequence, and the parameters that map the recording's
 * timestamps to sequence time. Null components are unspecified.
 *
 * @param start the inclusive start, in seconds on the file's clock; it is subtracted from the timestamps
 * @param end the exclusive end, in seconds on the file's clock
 * @param offset seconds that are added to the timestamps to synchronise the file with the other views
 * @param rate frames per second, which converts frame numbers to seconds if the file has no timestamps
 */
public record TimeRange(
        @Nullable Double start,
        @Nullable Double end,
        @Nullable Double offset,
        @Nullable Double rate) {
    /** Selects the entire recording, and leaves its timestamps unchanged. */
    public static final TimeRange UNBOUNDED = new TimeRange(null, null, null, null);

    /** Times that differ by less than this tolerance are treated as equal, to allow for rounding errors. */
    public static final double TOLERANCE_SECONDS = 1e-6;

    private static final double MAX_SECONDS = 1e12;
    private static final double MAX_FRAME_RATE = 1e6;

    /** Returns whether this range intersects {@code other}, which must refer to the same recording. */
    public boolean overlaps(TimeRange other) {
        return startsBeforeEndOf(other) && other.startsBeforeEndOf(this);
    }

    /** Returns whether {@code seconds}, a time on the file's clock, is within this range. */
    public boolean contains(double seconds) {
        return (start == null || seconds >= start - TOLERANCE_SECONDS)
                && (end == null || seconds < end - TOLERANCE_SECONDS);
    }

    private boolean startsBeforeEndOf(TimeRange other) {
        return start == null || other.end == null || start < other.end;
    }

    public void requireValid() {
        requireValidSeconds("start", start);
        requireValidSeconds("end", end);
        requireValidSeconds("offset", offset);
        if (rate != null && !(rate > 0 && rate <= MAX_FRAME_RATE)) {
            throw new BadInputException(
                    "rate must be greater than 0 and at most %,.0f frames per second, but is %s", MAX_FRAME_RATE, rate);
        }
    }

    public static void requireValidSeconds(String parameterName, @Nullable Double seconds) {
        if (seconds != null && !(Math.abs(seconds) <= MAX_SECONDS)) {
            throw new BadInputException(
                    "%s must be between %,.0f and %,.0f seconds, but is %s",
                    parameterName, -MAX_SECONDS, MAX_SECONDS, seconds);
        }
    }
}
