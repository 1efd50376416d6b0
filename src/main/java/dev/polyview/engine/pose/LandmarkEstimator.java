package dev.polyview.engine.pose;

import java.util.List;
import java.util.Optional;

/** BlazePose's landmark network, which finds the pose and the silhouette of the person in a region. */
public final class LandmarkEstimator {
    private static final String RESOURCE_NAME = "/pose/pose_landmark_lite.tflite";
    private static final int INPUT_SIDE_PIXELS = 256;

    /** x, y, depth, visibility and presence. */
    private static final int VALUES_PER_POINT = 5;

    private static final int TOP_POINT_INDEX = 34;

    /** A smaller region, in pixels of the frame, has no detail, and the network sees a person in any blur. */
    private static final double MIN_REGION_SIDE_PIXELS = 24;

    private static final int LANDMARK_OUTPUT = 0;
    private static final int PRESENCE_OUTPUT = 1;
    private static final int SEGMENTATION_OUTPUT = 2;

    /** Without the segmentation, the network takes half the time. */
    private static final TfLiteModel POSE_MODEL = new TfLiteModel(RESOURCE_NAME, LANDMARK_OUTPUT, PRESENCE_OUTPUT);

    private static final TfLiteModel SEGMENTATION_MODEL = new TfLiteModel(RESOURCE_NAME, SEGMENTATION_OUTPUT);

    private LandmarkEstimator() {}

    /**
     * Returns the pose of the person who is about centred and upright in {@code region}, or empty if the probability that
     * there is one is below {@code minPresence}.
     */
    public static Optional<BodyPose> estimatePose(ColorImage image, SquareRegion region, double minPresence) {
        if (region.side() < MIN_REGION_SIDE_PIXELS) {
            return Optional.empty();
        }
        List<float[]> outputs = POSE_MODEL.run(input -> image.sampleRgb(region, INPUT_SIDE_PIXELS, 0, input));
        if (outputs.get(PRESENCE_OUTPUT)[0] < minPresence) {
            return Optional.empty();
        }
        float[] points = outputs.get(LANDMARK_OUTPUT);
        return Optional.of(new BodyPose(
                        Landmark.ALL.stream()
                                .map(landmark -> decodePoint(points, landmark.modelIndex, region))
                                .toList(),
                        decodePoint(points, TOP_POINT_INDEX, region)))
                .filter(pose -> pose.computeRegion().side() >= MIN_REGION_SIDE_PIXELS);
    }

    /** Returns a row-major mask of the frame, which is true for the pixels of the person with this pose. */
    public static boolean[] segmentPerson(ColorImage image, BodyPose pose) {
        SquareRegion region = pose.computeRegion();
        float[] logits = SEGMENTATION_MODEL
                .run(input -> image.sampleRgb(region, INPUT_SIDE_PIXELS, 0, input))
                .getFirst();
        int width = image.size().width();
        boolean[] mask = new boolean[image.size().pixelCount()];
        for (int y = 0; y < image.size().height(); y++) {
            Point start = region.toRegion(0.5, y + 0.5);
            Point next = region.toRegion(1.5, y + 0.5);
            for (int x = 0; x < width; x++) {
                Point point = start.interpolate(next, x);
                mask[y * width + x] = point.x() >= 0
                        && point.x() < 1
                        && point.y() >= 0
                        && point.y() < 1
                        && logits[
                                        ((int) (point.y() * INPUT_SIDE_PIXELS)) * INPUT_SIDE_PIXELS
                                                + (int) (point.x() * INPUT_SIDE_PIXELS)]
                                > 0;
            }
        }
        return mask;
    }

    private static Point decodePoint(float[] points, int pointIndex, SquareRegion region) {
        return region.toFrame(
                points[VALUES_PER_POINT * pointIndex] / INPUT_SIDE_PIXELS,
                points[VALUES_PER_POINT * pointIndex + 1] / INPUT_SIDE_PIXELS);
    }
}
