package dev.polyview.engine.descriptor;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.table.FrameTimestamps.Notation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Computes the start time of each timed clip within a sequence. Clips share a clock if their times have the same known
 * origin, or if their time ranges overlap, directly or through other clips. Different clocks, such as a video that
 * starts at 0 and a sensor that records Unix time, are assumed to start together.
 */
public final class ClockAlignment {
    /** Times above this value (July 1998) include a date. */
    private static final double MIN_DATE_SECONDS = 9e8;

    /** A smaller time such as 00:12:30 is more likely an elapsed time than a time of day. */
    private static final double MIN_TIME_OF_DAY_SECONDS = 3600;

    /** Time zone offsets are assumed to be multiples of 30 minutes. */
    private static final double TIME_ZONE_STEP_SECONDS = 1800;

    private enum Origin {
        EPOCH,
        MIDNIGHT,
        UNKNOWN
    }

    private final Map<Clip, Double> delaySecondsByClip = new LinkedHashMap<>();

    ClockAlignment(List<Clip> clips) {
        Map<Clip, Double> startTimes = new HashMap<>();
        clips.forEach(clip -> startTimes.put(clip, clip.startTime() - findTimeZoneOffset(clip, clips)));
        Clip previous = null;
        double clockStartTime = 0;
        double clockEndTime = Double.NEGATIVE_INFINITY;
        for (Clip clip : clips.stream()
                .sorted(Comparator.comparingDouble(other -> requireNonNull(startTimes.get(other))))
                .toList()) {
            double startTime = requireNonNull(startTimes.get(clip));
            if (previous == null || (startTime > clockEndTime && !haveSameOrigin(previous, clip))) {
                clockStartTime = startTime;
            }
            delaySecondsByClip.put(clip, startTime - clockStartTime);
            clockEndTime = Math.max(clockEndTime, startTime + clip.duration());
            previous = clip;
        }
    }

    /** Throws a {@link BadInputException} if there is a time between two views at which no view was recording. */
    public static void requireOverlap(Map<String, Clip> clipsByView) {
        new ClockAlignment(clipsByView.values().stream().filter(Clip::isTimed).toList()).requireNoGap(clipsByView);
    }

    /** Returns false if a sequence of only such clips always passes {@link #requireOverlap}. */
    public static boolean canCauseGap(Clip clip) {
        return detectOrigin(clip) != Origin.UNKNOWN || clip.userOffset() != 0;
    }

    /** {@code clipsByView} supplies the names for the message. */
    void requireNoGap(Map<String, Clip> clipsByView) {
        List<List<Clip>> groups = groupOverlappingClips();
        if (groups.size() > 1) {
            List<List<String>> views = groups.stream()
                    .map(group -> clipsByView.keySet().stream()
                            .filter(view -> group.contains(clipsByView.get(view)))
                            .sorted()
                            .toList())
                    .toList();
            throw new BadInputException(
                    "the views were not recorded at the same time: %s starts %.3f s after %s ends; if a device's clock is wrong, give its view an offset",
                    views.get(1),
                    getDelaySeconds(groups.get(1).getFirst()) - computeEndSeconds(groups.getFirst()),
                    views.getFirst());
        }
    }

    /** Returns the clips in time order, split wherever no clip was recording. */
    List<List<Clip>> groupOverlappingClips() {
        List<List<Clip>> groups = new ArrayList<>();
        for (Clip clip : delaySecondsByClip.keySet().stream()
                .sorted(Comparator.comparingDouble(this::getDelaySeconds))
                .toList()) {
            if (groups.isEmpty() || getDelaySeconds(clip) > computeEndSeconds(groups.getLast())) {
                groups.add(new ArrayList<>());
            }
            groups.getLast().add(clip);
        }
        return groups;
    }

    boolean isEmpty() {
        return delaySecondsByClip.isEmpty();
    }

    /** Returns the time from the start of the sequence to the first frame of {@code clip}. */
    double getDelaySeconds(Clip clip) {
        return requireNonNull(delaySecondsByClip.get(clip));
    }

    /** Returns the time from the start of the sequence to the last frame of any clip. */
    double computeDurationSeconds() {
        return computeEndSeconds(delaySecondsByClip.keySet());
    }

    private double computeEndSeconds(Collection<Clip> clips) {
        return clips.stream()
                .mapToDouble(clip -> getDelaySeconds(clip) + clip.duration())
                .max()
                .orElse(0);
    }

    /** Clocks with an unknown origin share it if only the user's offsets separate them. */
    private static boolean haveSameOrigin(Clip first, Clip second) {
        return detectOrigin(first) == detectOrigin(second)
                && (detectOrigin(first) != Origin.UNKNOWN
                        || computeOverlapSeconds(first, second, second.userOffset() - first.userOffset()) > 0);
    }

    private static Origin detectOrigin(Clip clip) {
        if (clip.startTime() > MIN_DATE_SECONDS) {
            return Origin.EPOCH;
        }
        return getNotation(clip) == Notation.DATE_TIME && clip.startTime() >= MIN_TIME_OF_DAY_SECONDS
                ? Origin.MIDNIGHT
                : Origin.UNKNOWN;
    }

    /**
     * Returns the time zone difference from the earliest clip with the same origin, so that a device that records local
     * time is aligned with one that records UTC. It is 0 unless it makes two disjoint clips mostly overlap.
     */
    private static double findTimeZoneOffset(Clip clip, List<Clip> clips) {
        Origin origin = detectOrigin(clip);
        if (origin == Origin.UNKNOWN) {
            return 0;
        }
        Clip earliest = clips.stream()
                .filter(other -> detectOrigin(other) == origin)
                .min(Comparator.comparingDouble(Clip::startTime))
                .orElseThrow();
        double offset =
                TIME_ZONE_STEP_SECONDS * Math.rint((clip.startTime() - earliest.startTime()) / TIME_ZONE_STEP_SECONDS);
        boolean areBothUtc = getNotation(clip) == Notation.UNIX_TIME && getNotation(earliest) == Notation.UNIX_TIME;
        return !areBothUtc
                        && computeOverlapSeconds(earliest, clip, 0) < 0
                        && computeOverlapSeconds(earliest, clip, offset)
                                >= Math.min(earliest.duration(), clip.duration()) / 2
                ? offset
                : 0;
    }

    /** Returns the overlap after {@code second} is moved earlier by {@code shiftSeconds}. A gap is negative. */
    private static double computeOverlapSeconds(Clip first, Clip second, double shiftSeconds) {
        double delay = second.startTime() - shiftSeconds - first.startTime();
        return Math.min(first.duration(), delay + second.duration()) - Math.max(0, delay);
    }

    private static Notation getNotation(Clip clip) {
        return clip.features().timestamps().notation();
    }
}
