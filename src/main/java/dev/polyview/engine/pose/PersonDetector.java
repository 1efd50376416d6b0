package dev.polyview.engine.pose;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** BlazePose's single-shot detector. Its proposals include false ones, which {@link LandmarkEstimator} rejects. */
public final class PersonDetector {
    private static final int INPUT_SIDE_PIXELS = 224;

    /** A box of the face, the centre of the hips, a point above the head, and two unused points. */
    private static final int VALUES_PER_ANCHOR = 12;

    private static final int HIPS_OFFSET = 4;
    private static final int TOP_OFFSET = 6;

    /** A probability of 0.12. The detector relies on the face, so a small or averted person scores low. */
    private static final double MIN_LOGIT = -2;

    /** Proposals whose centres are closer than this fraction of the region's side are the same person. */
    private static final double SUPPRESSION_DISTANCE = 0.2;

    private static final int MAX_PROPOSAL_COUNT = 3;
    private static final List<Point> ANCHORS = Stream.of(
                    createAnchors(28, 2), createAnchors(14, 2), createAnchors(7, 6))
            .flatMap(List::stream)
            .toList();
    private static final TfLiteModel MODEL = new TfLiteModel("/pose/pose_detection.tflite", 0, 1);

    private PersonDetector() {}

    /** Returns a region for each likely person in {@code searchRegion}, in descending order of confidence. */
    public static List<SquareRegion> detectPeople(ColorImage image, SquareRegion searchRegion) {
        List<float[]> outputs = MODEL.run(input -> image.sampleRgb(searchRegion, INPUT_SIDE_PIXELS, -1, input));
        float[] offsets = outputs.getFirst();
        float[] logits = outputs.getLast();
        List<SquareRegion> proposals = new ArrayList<>();
        for (int anchor : IntStream.range(0, logits.length)
                .filter(index -> logits[index] > MIN_LOGIT)
                .boxed()
                .sorted(Comparator.comparingDouble(index -> -logits[index]))
                .toList()) {
            SquareRegion proposal = SquareRegion.aroundBody(
                    decodePoint(offsets, anchor, HIPS_OFFSET, searchRegion),
                    decodePoint(offsets, anchor, TOP_OFFSET, searchRegion));
            if (proposals.size() < MAX_PROPOSAL_COUNT
                    && proposals.stream()
                            .allMatch(accepted -> accepted.center().distanceTo(proposal.center())
                                    > SUPPRESSION_DISTANCE * accepted.side())) {
                proposals.add(proposal);
            }
        }
        return proposals;
    }

    private static Point decodePoint(float[] offsets, int anchor, int valueOffset, SquareRegion searchRegion) {
        int index = anchor * VALUES_PER_ANCHOR + valueOffset;
        return searchRegion.toFrame(
                ANCHORS.get(anchor).x() + offsets[index] / INPUT_SIDE_PIXELS,
                ANCHORS.get(anchor).y() + offsets[index + 1] / INPUT_SIDE_PIXELS);
    }

    private static List<Point> createAnchors(int gridSide, int anchorsPerCell) {
        return IntStream.range(0, gridSide * gridSide * anchorsPerCell)
                .map(anchor -> anchor / anchorsPerCell)
                .mapToObj(cell ->
                        new Point((cell % gridSide + 0.5) / gridSide, (Math.floorDiv(cell, gridSide) + 0.5) / gridSide))
                .toList();
    }
}
