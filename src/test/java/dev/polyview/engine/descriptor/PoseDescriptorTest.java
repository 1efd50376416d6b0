package dev.polyview.engine.descriptor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.pose.BodyPose;
import dev.polyview.engine.pose.Landmark;
import dev.polyview.engine.pose.Point;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;
import org.junit.jupiter.api.Test;

class PoseDescriptorTest {
    private static final int FRAME_COUNT = 12;

    private final Random random = new Random(1);
    private final List<BodyPose> poses = Stream.generate(() -> new BodyPose(
                    Landmark.ALL.stream()
                            .map(_ -> new Point(random.nextInt(100), random.nextInt(100)))
                            .toList(),
                    new Point(0, 0)))
            .limit(FRAME_COUNT)
            .toList();

    @Test
    void mirroredPoseHasFeaturesAtMirroredIndices() {
        FMatrixRMaj original =
                computeDescriptors(poses::get, new Point(30, 5), 100).offsets();
        FMatrixRMaj mirrored = computeDescriptors(
                        frame -> new BodyPose(
                                        Landmark.ALL.stream()
                                                .map(landmark ->
                                                        poses.get(frame).get(landmark.mirror()))
                                                .toList(),
                                        new Point(0, 0))
                                .transform(point -> new Point(200 - point.x(), point.y())),
                        new Point(-30, 5),
                        100)
                .offsets();

        int[] mirror = VideoTerm.computeMirroredIndices(PoseDescriptor.FEATURE_COUNT);
        for (int feature = 0; feature < mirror.length; feature++) {
            assertThat(mirrored.get(5, mirror[feature])).isCloseTo(original.get(5, feature), within(1e-3f));
        }
        assertThat(mirrored.data).isNotEqualTo(original.data);
    }

    @Test
    void isIndependentOfPositionAndSize() {
        assertThat(computeDescriptors(
                                frame -> poses.get(frame)
                                        .transform(point -> new Point(2 * point.x() + 40, 2 * point.y() - 7)),
                                new Point(60, 10),
                                200)
                        .offsets()
                        .data)
                .containsExactly(
                        computeDescriptors(poses::get, new Point(30, 5), 100).offsets().data, within(1e-3f));
    }

    @Test
    void framesWithoutPoseGetNearestOne() {
        assertThat(computeDescriptors(frame -> frame < 3 || frame > 8 ? null : poses.get(frame), new Point(0, 0), 100)
                        .offsets()
                        .data)
                .containsExactly(computeDescriptors(frame -> poses.get(Math.clamp(frame, 3, 8)), new Point(0, 0), 100)
                        .offsets()
                        .data);
    }

    @Test
    void clipWithoutPoseHasMissingColumns() {
        assertThat(Arrays.stream(
                        computeDescriptors(_ -> null, new Point(0, 0), 100).origin().data))
                .hasSize(PoseDescriptor.FEATURE_COUNT)
                .allMatch(origin -> origin.isNaN());
    }

    private static FeatureMatrix computeDescriptors(IntFunction<BodyPose> poseByFrame, Point hipVelocity, double size) {
        FMatrixRMaj stored = new FMatrixRMaj(FRAME_COUNT, PoseDescriptor.STORED_FEATURE_COUNT);
        for (int frame = 0; frame < FRAME_COUNT; frame++) {
            if (poseByFrame.apply(frame) != null) {
                PoseDescriptor.writeFeatures(
                        poseByFrame.apply(frame),
                        hipVelocity,
                        size,
                        FloatBuffer.wrap(stored.data, frame * stored.numCols, stored.numCols));
            }
        }
        return PoseDescriptor.computeDescriptors(FeatureMatrix.ofValues(stored), 25);
    }
}
