package dev.polyview.engine.io.table;

import java.util.Arrays;

/** The timestamp of each frame of a recording: in seconds if the time unit is known, otherwise a frame number. */
public final class FrameTimestamps {
    /** The notation of the timestamps in their file, which shows what they count from. */
    public enum Notation {
        /** Numbers with an unknown origin. */
        OTHER,
        /** Unix times, which are in UTC. */
        UNIX_TIME,
        /** Dates or times of day, whose time zone may be unknown. */
        DATE_TIME
    }

    private final double[] timestamps;
    private final boolean inSeconds;
    private final Notation notation;

    private FrameTimestamps(double[] timestamps, boolean inSeconds, Notation notation) {
        this.timestamps = timestamps;
        this.inSeconds = inSeconds;
        this.notation = notation;
    }

    public static FrameTimestamps ofSeconds(double[] seconds) {
        return ofSeconds(seconds, Notation.OTHER);
    }

    /**
     * {@code seconds} must be non-decreasing. With several elements, the last must exceed the first. Equal values are
     * spread by {@link TiedTimestamps}.
     */
    public static FrameTimestamps ofSeconds(double[] seconds, Notation notation) {
        return new FrameTimestamps(TiedTimestamps.spread(seconds), true, notation);
    }

    /** {@code frameNumbers} must be strictly increasing, and may have gaps for dropped frames. */
    public static FrameTimestamps ofFrameNumbers(double[] frameNumbers) {
        return new FrameTimestamps(frameNumbers, false, Notation.OTHER);
    }

    /** Returns the frame numbers 0 to {@code frameCount - 1}. */
    public static FrameTimestamps ofFrameCount(int frameCount) {
        double[] frameNumbers = new double[frameCount];
        Arrays.setAll(frameNumbers, frameIndex -> frameIndex);
        return ofFrameNumbers(frameNumbers);
    }

    public int frameCount() {
        return timestamps.length;
    }

    /** Returns the frame's time in seconds if {@link #isInSeconds()}, otherwise its frame number. */
    public double getTimestamp(int frameIndex) {
        return timestamps[frameIndex];
    }

    public boolean isInSeconds() {
        return inSeconds;
    }

    public Notation notation() {
        return notation;
    }
}
