package dev.polyview.engine.tracking;

import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Rect;
import dev.polyview.engine.pose.BodyPose;
import dev.polyview.engine.pose.PersonDetector;
import dev.polyview.engine.pose.Point;
import dev.polyview.engine.pose.SquareRegion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the subject's pose in each keyframe of one scene. The subject is the largest person near the centre, who is
 * then followed by position, and recognised by {@link Appearance} after an occlusion or an absence. The detector runs only
 * when the subject is lost or in doubt, and occasionally to check for a nearer person.
 */
final class SubjectFollower {

    private static final double SEARCH_INTERVAL_SECONDS = 0.3;
    private static final double FIRST_CHECK_SECONDS = 0.5;
    private static final double CHECK_INTERVAL_SECONDS = 2;

    /** A person who is larger by this factor in two consecutive checks, or in the first, becomes the subject. */
    private static final double MIN_TAKEOVER_SIZE_RATIO = 1.4;

    /** Someone else replaces a missing subject after as long as the subject was seen, but at most after this time. */
    private static final double MAX_ABSENCE_SECONDS = 10;

    private static final double APPEARANCE_UPDATE_RATE = 0.2;

    /** Keyframes that are this much older than the one in which the subject appears are not searched again. */
    static final double MAX_BACKTRACK_SECONDS = 2;

    private record Candidate(BodyPose pose, Appearance appearance) {}

    /** The most recent keyframes, of which the last is the current one. */
    private final List<PendingFrame> keyframes = new ArrayList<>();

    private final double delaySeconds;
    private @Nullable Appearance subjectAppearance;
    private double adoptionSeconds;
    private double lastMatchSeconds;
    private double nextSearchSeconds = Double.NEGATIVE_INFINITY;
    private double nextCheckSeconds;
    private boolean hadLargerPerson;
    private int searchCount;

    /** Keyframes that are more than {@code delaySeconds} old have been emitted, so they are not searched again. */
    SubjectFollower(double delaySeconds) {
        this.delaySeconds = delaySeconds;
    }

    /** Sets the {@code scenePose} of the next keyframe and, where the subject appears, of the keyframes before it. */
    void addKeyframe(PendingFrame frame) {
        keyframes.removeIf(old -> old.seconds < frame.seconds - MAX_BACKTRACK_SECONDS);
        Optional<Candidate> tracked =
                PoseSearch.estimateAtPrediction(frame, keyframes.reversed()).map(pose -> createCandidate(frame, pose));
        Optional<Candidate> subject = tracked.filter(this::matchesSubject)
                .map(candidate -> checkForTakeover(frame, candidate))
                .or(() -> searchForSubject(frame, tracked));
        keyframes.add(frame);
        subject.ifPresent(candidate -> {
            frame.setPose(candidate.pose);
            updateAppearance(frame, candidate);
            backtrack();
        });
    }

    /** {@code tracked} is empty, or does not look like the subject. */
    private Optional<Candidate> searchForSubject(PendingFrame frame, Optional<Candidate> tracked) {
        boolean isJustLost = tracked.isEmpty() && !keyframes.isEmpty() && keyframes.getLast().scenePose != null;
        List<Candidate> others = List.of();
        if (isJustLost || frame.seconds >= nextSearchSeconds) {
            nextSearchSeconds =
                    frame.seconds + (tracked.isEmpty() ? SEARCH_INTERVAL_SECONDS : CHECK_INTERVAL_SECONDS / 2);
            others = detectOthers(frame, tracked);
        }
        return reidentify(frame, tracked, others)
                .or(() -> reidentify(
                        frame,
                        tracked,
                        PoseSearch.estimateAtHint(frame).map(pose -> createCandidate(frame, pose)).stream()
                                .toList()));
    }

    private List<Candidate> detectOthers(PendingFrame frame, Optional<Candidate> tracked) {
        return PersonDetector.detectPeople(frame.image, selectSearchRegion(frame, tracked.isEmpty())).stream()
                .filter(region -> tracked.filter(candidate -> isSamePosition(candidate.pose, region.center()))
                        .isEmpty())
                .flatMap(region -> PoseSearch.estimateAtProposal(frame, region).stream())
                .filter(pose -> tracked.filter(candidate -> isSamePosition(candidate.pose, pose.computeHipCenter()))
                        .isEmpty())
                .map(pose -> createCandidate(frame, pose))
                .toList();
    }

    /** While nobody is found, searches of the whole frame alternate with enlarged parts of it, which show small people. */
    private SquareRegion selectSearchRegion(PendingFrame frame, boolean isLost) {
        if (frame.annotatedBox != null) {
            return SquareRegion.around(
                    frame.annotatedBox.expand(frame.annotatedBox.width() / 2, frame.annotatedBox.height() / 2));
        }
        FrameSize size = frame.image.size();
        searchCount = isLost ? searchCount + 1 : 0;
        if (!isLost || searchCount % 2 == 1) {
            return SquareRegion.around(Rect.of(size));
        }
        double side = Math.min(size.width(), size.height());
        double position = List.of(0.0, 0.5, 1.0).get(searchCount / 2 % 3);
        return SquareRegion.around(new Rect(0, 0, side, side)
                .translate(position * (size.width() - side), position * (size.height() - side)));
    }

    private static boolean isSamePosition(BodyPose pose, Point hips) {
        return pose.computeHipCenter().distanceTo(hips) < pose.computeSize() / 5;
    }

    private Candidate checkForTakeover(PendingFrame frame, Candidate subject) {
        if (frame.seconds < nextCheckSeconds || frame.annotatedBox != null) {
            return subject;
        }
        nextCheckSeconds = frame.seconds + CHECK_INTERVAL_SECONDS;
        Optional<Candidate> larger = findMostProminent(frame, detectOthers(frame, Optional.of(subject)))
                .filter(other ->
                        computeProminence(frame, other) > MIN_TAKEOVER_SIZE_RATIO * computeProminence(frame, subject));
        boolean isFirstCheck = frame.seconds - adoptionSeconds < CHECK_INTERVAL_SECONDS;
        if (larger.isPresent() && (hadLargerPerson || isFirstCheck)) {
            keyframes.forEach(keyframe -> keyframe.setPose(null));
            subjectAppearance = null;
            return larger.orElseThrow();
        }
        hadLargerPerson = larger.isPresent();
        return subject;
    }

    /** Prefers a person who looks like the subject, then the tracked one, and then anyone if the subject has expired. */
    private Optional<Candidate> reidentify(PendingFrame frame, Optional<Candidate> tracked, List<Candidate> others) {
        return findMostProminent(
                        frame, others.stream().filter(this::matchesSubject).toList())
                .or(() -> tracked)
                .or(() -> findMostProminent(frame, others)
                        .filter(_ -> hasSubjectExpired(frame) || frame.annotatedBox != null));
    }

    private static Optional<Candidate> findMostProminent(PendingFrame frame, List<Candidate> candidates) {
        return candidates.stream().max(Comparator.comparingDouble(candidate -> computeProminence(frame, candidate)));
    }

    /** Returns the person's size, reduced by up to a third at the frame's left and right edges. */
    private static double computeProminence(PendingFrame frame, Candidate candidate) {
        double centerX = frame.image.size().width() / 2.0;
        return candidate.pose.computeSize()
                * (1 - Math.min(1, Math.abs(candidate.pose.computeHipCenter().x() - centerX) / centerX) / 3);
    }

    private void updateAppearance(PendingFrame frame, Candidate candidate) {
        if (subjectAppearance != null && matchesSubject(candidate)) {
            subjectAppearance = subjectAppearance.interpolate(candidate.appearance, APPEARANCE_UPDATE_RATE);
            lastMatchSeconds = frame.seconds;
        } else if (hasSubjectExpired(frame)) {
            subjectAppearance = candidate.appearance;
            adoptionSeconds = frame.seconds;
            lastMatchSeconds = frame.seconds;
            nextCheckSeconds = frame.seconds + FIRST_CHECK_SECONDS;
            hadLargerPerson = false;
        }
    }

    private boolean matchesSubject(Candidate candidate) {
        return subjectAppearance != null && subjectAppearance.matches(candidate.appearance);
    }

    private boolean hasSubjectExpired(PendingFrame frame) {
        return subjectAppearance == null
                || frame.seconds - lastMatchSeconds > Math.min(MAX_ABSENCE_SECONDS, lastMatchSeconds - adoptionSeconds);
    }

    /** Follows the subject backwards through the keyframes without a pose, because the detector finds a person late. */
    private void backtrack() {
        for (int index = keyframes.size() - 2; index >= 0 && keyframes.get(index).scenePose == null; index--) {
            PendingFrame frame = keyframes.get(index);
            if (frame.seconds < keyframes.getLast().seconds - delaySeconds) {
                return;
            }
            frame.setPose(PoseSearch.estimateAtPrediction(frame, keyframes.subList(index + 1, keyframes.size()))
                    .orElse(null));
        }
    }

    private static Candidate createCandidate(PendingFrame frame, BodyPose pose) {
        return new Candidate(pose, Appearance.of(frame.image, pose));
    }
}
