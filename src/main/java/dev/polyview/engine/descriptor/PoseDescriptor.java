package dev.polyview.engine.descriptor;

import static dev.polyview.engine.pose.Landmark.LEFT_ANKLE;
import static dev.polyview.engine.pose.Landmark.LEFT_ELBOW;
import static dev.polyview.engine.pose.Landmark.LEFT_HIP;
import static dev.polyview.engine.pose.Landmark.LEFT_KNEE;
import static dev.polyview.engine.pose.Landmark.LEFT_SHOULDER;
import static dev.polyview.engine.pose.Landmark.LEFT_TOE;
import static dev.polyview.engine.pose.Landmark.LEFT_WRIST;
import static dev.polyview.engine.pose.Landmark.NOSE;

import dev.polyview.engine.pose.BodyPose;
import dev.polyview.engine.pose.Landmark;
import dev.polyview.engine.pose.Landmark.Bone;
import dev.polyview.engine.pose.Point;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * The descriptor of the subject's landmarks, which does not depend on their position in the frame or their size.
 *
 * <p>The stored features of a frame are each landmark's offset from the hips, the velocity of the hips in the scene, and a
 * flag that is 1 if the pose is known. Lengths are in body sizes. The descriptor has the same channels for the left and the
 * right side, with x negated on the right, so the mirror image of a clip has the two sides swapped.
 */
final class PoseDescriptor {
    private static final int VELOCITY_OFFSET = 2 * Landmark.ALL.size();
    private static final int FLAG_OFFSET = VELOCITY_OFFSET + 2;
    static final int STORED_FEATURE_COUNT = FLAG_OFFSET + 1;

    private static final List<Landmark> JOINTS =
            List.of(NOSE, LEFT_SHOULDER, LEFT_ELBOW, LEFT_WRIST, LEFT_KNEE, LEFT_ANKLE);
    private static final List<Bone> BONES = List.of(
            new Bone(LEFT_HIP, LEFT_SHOULDER),
            new Bone(LEFT_SHOULDER, LEFT_ELBOW),
            new Bone(LEFT_ELBOW, LEFT_WRIST),
            new Bone(LEFT_HIP, LEFT_KNEE),
            new Bone(LEFT_KNEE, LEFT_ANKLE),
            new Bone(LEFT_ANKLE, LEFT_TOE));

    /** The model often confuses left and right in a side view, which the sum and the distance of a pair survive. */
    private static final List<Landmark> PAIRS = List.of(LEFT_ELBOW, LEFT_WRIST, LEFT_KNEE, LEFT_ANKLE);

    private static final List<Double> VELOCITY_WINDOWS_SECONDS = List.of(0.2, 0.5, 1.0);

    private static final int CHANNELS_PER_SIDE =
            2 * JOINTS.size() + 2 * BONES.size() + 4 * PAIRS.size() + 3 * VELOCITY_WINDOWS_SECONDS.size();
    private static final List<Double> LAGS_SECONDS = List.of(0.12);
    static final int FEATURE_COUNT = 2 * CHANNELS_PER_SIDE * MultiScaleDescriptor.countOutputsPerInput(LAGS_SECONDS);

    /** Added to a bone's length, in body sizes, so that the direction of one that points at the camera is not noise. */
    private static final double MIN_BONE_LENGTH = 0.03;

    /** Gives the descriptor about the norm of a {@link MotionGrid}'s, with which it is fused. */
    private static final float SCALE = 0.3f;

    private PoseDescriptor() {}

    /** Appends the stored features of a frame. {@code hipVelocity} is in pixels per second, and {@code size} in pixels. */
    static void writeFeatures(BodyPose pose, Point hipVelocity, double size, FloatBuffer row) {
        Point hips = pose.computeHipCenter();
        pose.landmarks()
                .forEach(point ->
                        row.put((float) ((point.x() - hips.x()) / size)).put((float) ((point.y() - hips.y()) / size)));
        row.put((float) (hipVelocity.x() / size))
                .put((float) (hipVelocity.y() / size))
                .put(1);
    }

    /** Multiplies the velocities in place. The stored features must be the last columns of {@code frames}. */
    static void scaleVelocities(FMatrixRMaj frames, float factor) {
        for (int axis = 0; axis < 2; axis++) {
            CommonOps_FDRM.scaleCol(factor, frames, frames.numCols - STORED_FEATURE_COUNT + VELOCITY_OFFSET + axis);
        }
    }

    /** Frames without a pose get the nearest one. If the clip has none, all columns are missing. */
    static FeatureMatrix computeDescriptors(FeatureMatrix clip, double frameRate) {
        FMatrixRMaj stored = clip.offsets();
        // Resampling blends a known pose with an unknown one, which lowers the flag.
        int[] posedFrames = IntStream.range(0, stored.numRows)
                .filter(frame -> stored.get(frame, FLAG_OFFSET) > 0.999)
                .toArray();
        if (posedFrames.length == 0) {
            FeatureMatrix missing = FeatureMatrix.ofValues(new FMatrixRMaj(stored.numRows, FEATURE_COUNT));
            missing.origin().fill(Double.NaN);
            return missing;
        }
        FMatrixRMaj rawVelocities = CommonOps_FDRM.extract(stored, 0, stored.numRows, VELOCITY_OFFSET, FLAG_OFFSET);
        List<FMatrixRMaj> smoothedVelocities = VELOCITY_WINDOWS_SECONDS.stream()
                .map(seconds ->
                        MovingAverage.smoothColumns(rawVelocities, 2, MovingAverage.computeRadius(seconds, frameRate)))
                .toList();
        FMatrixRMaj channels = new FMatrixRMaj(stored.numRows, 2 * CHANNELS_PER_SIDE);
        FloatBuffer output = FloatBuffer.wrap(channels.data);
        for (int frame = 0, nearest = 0; frame < stored.numRows; frame++) {
            while (nearest + 1 < posedFrames.length
                    && posedFrames[nearest + 1] - frame < frame - posedFrames[nearest]) {
                nearest++;
            }
            int row = posedFrames[nearest];
            List<Point> velocities = smoothedVelocities.stream()
                    .map(smoothed -> new Point(smoothed.get(row, 0), smoothed.get(row, 1)))
                    .toList();
            Function<Landmark, Point> offsets = landmark ->
                    new Point(stored.get(row, 2 * landmark.index()), stored.get(row, 2 * landmark.index() + 1));
            writeSide(offsets, velocities, output);
            writeSide(
                    landmark -> negateX(offsets.apply(landmark.mirror())),
                    velocities.stream().map(PoseDescriptor::negateX).toList(),
                    output);
        }
        FeatureMatrix descriptors =
                MultiScaleDescriptor.computeDescriptors(FeatureMatrix.ofValues(channels), frameRate, LAGS_SECONDS);
        CommonOps_FDRM.scale(SCALE, descriptors.offsets());
        return descriptors;
    }

    /** Returns the index to which the feature at {@code featureIndex} moves if the video is mirrored horizontally. */
    static int getMirroredFeatureIndex(int featureIndex) {
        return featureIndex + (featureIndex / CHANNELS_PER_SIDE % 2 == 0 ? CHANNELS_PER_SIDE : -CHANNELS_PER_SIDE);
    }

    private static void writeSide(Function<Landmark, Point> offsets, List<Point> velocities, FloatBuffer output) {
        JOINTS.stream()
                .map(offsets)
                .forEach(joint -> output.put((float) joint.x()).put((float) joint.y()));
        for (Bone bone : BONES) {
            Point start = offsets.apply(bone.start());
            Point end = offsets.apply(bone.end());
            double length = start.distanceTo(end) + MIN_BONE_LENGTH;
            output.put((float) ((end.x() - start.x()) / length)).put((float) ((end.y() - start.y()) / length));
        }
        for (Landmark landmark : PAIRS) {
            Point left = offsets.apply(landmark);
            Point right = offsets.apply(landmark.mirror());
            output.put((float) (left.x() + right.x())).put((float) (left.y() + right.y()));
            output.put((float) Math.abs(left.x() - right.x())).put((float) Math.abs(left.y() - right.y()));
        }
        for (Point velocity : velocities) {
            output.put((float) velocity.x()).put((float) velocity.y()).put((float)
                    velocity.distanceTo(new Point(0, 0)));
        }
    }

    private static Point negateX(Point point) {
        return new Point(-point.x(), point.y());
    }
}
