package dev.polyview.engine.duplicates;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.math.DisjointSets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds overlapping ranges of one recording, tables with the same values up to rounding, even if trimmed, and
 * re-encoded videos of the same length. Each clip is compared with a bounded number of candidates.
 */
public final class DuplicateDetector {
    /** The fraction of the shorter clip that two clips must share. Adjacent actions often overlap by less. */
    private static final double MIN_OVERLAP_FRACTION = 0.25;

    private static final int MAX_TABLE_CANDIDATES = 32;
    private static final int MAX_VIDEO_CANDIDATES = 4096;
    private static final double MIN_SKETCH_COSINE = 0.7;
    private static final int MAX_COMPARED_FRAMES = 2000;

    /** Two clips by index, of which {@code first} is the smaller. */
    public record ClipPair(int first, int later) {}

    private record IndexedAnchor(int clipIndex, int frameIndex) {}

    private final List<ClipFingerprint> fingerprints;
    private final IntFunction<Clip> clipLoader;
    private final DisjointSets groups;
    private final List<ClipPair> pairs = new ArrayList<>();
    private final Map<Integer, List<IndexedAnchor>> anchorsByHash = new HashMap<>();
    private final Map<Integer, List<Integer>> videosByFrameCount = new HashMap<>();

    private DuplicateDetector(List<ClipFingerprint> fingerprints, IntFunction<Clip> clipLoader) {
        this.fingerprints = fingerprints;
        this.clipLoader = clipLoader;
        groups = new DisjointSets(fingerprints.size());
    }

    /** Returns a spanning tree of each group of copies. {@code clipLoader} is called only for likely copies. */
    public static List<ClipPair> findDuplicates(List<ClipFingerprint> fingerprints, IntFunction<Clip> clipLoader) {
        DuplicateDetector detector = new DuplicateDetector(fingerprints, clipLoader);
        IntStream.range(0, fingerprints.size())
                .boxed()
                .collect(Collectors.groupingBy(index -> fingerprints.get(index).recordingHash))
                .values()
                .forEach(detector::matchRanges);
        for (int index = 0; index < fingerprints.size(); index++) {
            detector.matchAnchors(index);
            detector.matchSketch(index);
        }
        detector.pairs.sort(Comparator.comparingInt(ClipPair::later).thenComparingInt(ClipPair::first));
        return detector.pairs;
    }

    /** Sweeps one recording's clips, and compares each with the earlier one that ends last. */
    private void matchRanges(List<Integer> clipIndices) {
        int openIndex = -1;
        int openEnd = 0;
        for (int index : clipIndices.stream()
                .sorted(Comparator.comparingInt(i -> fingerprints.get(i).startIndex))
                .toList()) {
            ClipFingerprint clip = fingerprints.get(index);
            if (openIndex >= 0
                    && countSharedFrames(openIndex, index, clip.startIndex - fingerprints.get(openIndex).startIndex)
                            > 0) {
                addPair(openIndex, index);
            }
            if (clip.startIndex + clip.frameCount > openEnd) {
                openIndex = index;
                openEnd = clip.startIndex + clip.frameCount;
            }
        }
    }

    private void matchAnchors(int index) {
        // The other anchors of a rejected candidate usually imply the same shift.
        Set<IndexedAnchor> comparedStarts = new HashSet<>();
        for (ClipFingerprint.Anchor anchor : fingerprints.get(index).anchors) {
            List<IndexedAnchor> candidates = anchorsByHash.computeIfAbsent(anchor.hash(), _ -> new ArrayList<>(1));
            for (IndexedAnchor candidate : candidates) {
                int shift = candidate.frameIndex - anchor.frameIndex();
                if (comparedStarts.add(new IndexedAnchor(candidate.clipIndex, shift))) {
                    compareRows(candidate.clipIndex, index, shift);
                }
            }
            // One anchor represents a group of copies, however large it is.
            if (candidates.size() < MAX_TABLE_CANDIDATES
                    && candidates.stream()
                            .noneMatch(candidate ->
                                    candidate.clipIndex != index && groups.areConnected(candidate.clipIndex, index))) {
                candidates.add(new IndexedAnchor(index, anchor.frameIndex()));
            }
        }
    }

    private void matchSketch(int index) {
        double[] sketch = fingerprints.get(index).sketch;
        if (sketch.length == 0) {
            return;
        }
        List<Integer> candidates =
                videosByFrameCount.computeIfAbsent(fingerprints.get(index).frameCount, _ -> new ArrayList<>());
        for (int candidate : candidates) {
            if (VideoCopyVerifier.computeCosine(sketch, fingerprints.get(candidate).sketch) > MIN_SKETCH_COSINE
                    && !groups.areConnected(candidate, index)
                    && VideoCopyVerifier.isCopy(
                            clipLoader.apply(candidate),
                            clipLoader.apply(index),
                            Math.min(MAX_COMPARED_FRAMES, fingerprints.get(index).frameCount))) {
                addPair(candidate, index);
            }
        }
        if (candidates.size() < MAX_VIDEO_CANDIDATES) {
            candidates.add(index);
        }
    }

    /** Frame 0 of the second clip corresponds to frame {@code shift} of the first. */
    private void compareRows(int first, int second, int shift) {
        int frameCount = Math.min(MAX_COMPARED_FRAMES, countSharedFrames(first, second, shift));
        if (frameCount == 0 || groups.areConnected(first, second)) {
            return;
        }

        int firstStart = Math.max(0, shift);
        int secondStart = Math.max(0, -shift);
        if (TableCopyVerifier.isCopy(
                clipLoader.apply(first).decodeFrames(firstStart, firstStart + frameCount),
                clipLoader.apply(second).decodeFrames(secondStart, secondStart + frameCount))) {
            addPair(first, second);
        }
    }

    /** Returns the overlap at that shift, or 0 if it is below {@link #MIN_OVERLAP_FRACTION}. */
    private int countSharedFrames(int first, int second, int shift) {
        int firstCount = fingerprints.get(first).frameCount;
        int secondCount = fingerprints.get(second).frameCount;
        int overlap = Math.min(firstCount, shift + secondCount) - Math.max(0, shift);
        return overlap >= MIN_OVERLAP_FRACTION * Math.min(firstCount, secondCount) ? overlap : 0;
    }

    private void addPair(int first, int second) {
        groups.connect(first, second);
        pairs.add(new ClipPair(Math.min(first, second), Math.max(first, second)));
    }
}
