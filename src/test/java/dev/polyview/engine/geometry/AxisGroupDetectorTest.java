package dev.polyview.engine.geometry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.polyview.engine.geometry.AxisGroup.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AxisGroupDetectorTest {
    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "acc_x,acc_y,acc_z",
                "AccX,AccY,accz",
                "ax,ay,az",
                "x-axis (g),y-axis (g),z-axis (g)",
                "Gyroscope X (deg/s),Gyroscope Y (deg/s),Gyroscope Z (deg/s)",
                "x1,y1,z1",
                "wrist.x,wrist.y,wrist.z",
                "X,Y,Z"
            })
    void namesThatDifferInTheAxisAreAVector(String header) {
        assertThat(detectGroups(header, () -> createNoise(1, 1, 1))).containsExactly(createVector(0, 1, 2));
    }

    @Test
    void namedAxesMayHaveAnyOrder() {
        assertThat(detectGroups("gz,ax,pulse,gx,ay,gy,az", () -> createNoise(1, 1, 1, 1, 1, 1, 1)))
                .containsExactly(createVector(1, 4, 6), createVector(3, 5, 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"w,x,y,z", "q0,qx,qy,qz", "emg1,emg2,emg3,emg4", "ax,ay,gz,pulse"})
    void otherNamesAreNotGrouped(String header) {
        assertThat(detectGroups(header, () -> createNoise(1, 1, 1, 1))).isEmpty();
    }

    @Test
    void unnamedTriplesRequireComparableScales() {
        assertThat(detectGroups("", () -> createNoise(1, 2, 1, 100, 50, 100)))
                .containsExactly(createVector(0, 1, 2), createVector(3, 4, 5));
        assertThat(detectGroups("", () -> createNoise(1, 1, 100, 100, 100, 1))).isEmpty();
        assertThat(detectGroups("", () -> createNoise(1, 1, 1, 1))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 20, 333})
    void linkedPointsAreASkeletonDespiteDropouts(int pointCount) {
        List<AxisGroup> groups = detectGroups(
                "", () -> random.nextInt(10) == 0 ? new double[3 * pointCount] : createChain(pointCount, 3));

        assertThat(groups).hasSize(pointCount).extracting(AxisGroup::kind).containsOnly(Kind.POINT);
    }

    @Test
    void namedPairsAreGroupedOnlyInASkeleton() {
        String header = "x1,y1,x2,y2,x3,y3";

        assertThat(detectGroups(header, () -> createChain(3, 2)))
                .containsExactly(
                        new AxisGroup(Kind.POINT, List.of(0, 1)),
                        new AxisGroup(Kind.POINT, List.of(2, 3)),
                        new AxisGroup(Kind.POINT, List.of(4, 5)));
        assertThat(detectGroups(header, () -> createNoise(1, 1, 1, 1, 1, 1))).isEmpty();
    }

    @Test
    void sensorBesideASkeletonIsAVector() {
        assertThat(detectGroups(
                        "x1,y1,z1,x2,y2,z2,x3,y3,z3,acc_x,acc_y,acc_z",
                        () -> concatenate(createChain(3, 3), createNoise(1, 1, 1))))
                .extracting(AxisGroup::kind)
                .containsExactly(Kind.POINT, Kind.POINT, Kind.POINT, Kind.VECTOR);
    }

    @Test
    void sensorsWithConstantNormsAreNotASkeleton() {
        List<AxisGroup> imu = detectGroups(
                "", () -> concatenate(createDirection(3, 9.81), createNoise(0.1, 0.1, 0.1), createDirection(3, 0.5)));
        List<AxisGroup> accelerometers = detectGroups(
                "", () -> concatenate(createDirection(3, 1), createDirection(3, 1), createDirection(3, 1)));

        assertThat(List.of(imu, accelerometers))
                .allSatisfy(groups -> assertThat(groups)
                        .containsExactly(createVector(0, 1, 2), createVector(3, 4, 5), createVector(6, 7, 8)));
    }

    @Test
    void vectorRequiresThreeColumns() {
        assertThatThrownBy(() -> createVector(0, 1)).hasMessageContaining("vector cannot have 2 columns");
    }

    private static List<AxisGroup> detectGroups(String header, Supplier<double[]> frames) {
        List<FMatrixRMaj> clips = Stream.generate(() -> createClip(frames))
                .limit(AxisGroupDetector.SAMPLE_CLIP_COUNT)
                .toList();
        return AxisGroupDetector.detectGroups(header.isEmpty() ? List.of() : List.of(header.split(",")), clips);
    }

    private static FMatrixRMaj createClip(Supplier<double[]> frames) {
        List<double[]> rows = Stream.generate(frames)
                .limit(AxisGroupDetector.SAMPLE_FRAME_COUNT)
                .toList();
        FMatrixRMaj clip = new FMatrixRMaj(rows.size(), rows.getFirst().length);
        for (int i = 0; i < clip.data.length; i++) {
            clip.data[i] = (float) rows.get(i / clip.numCols)[i % clip.numCols];
        }
        return clip;
    }

    private static AxisGroup createVector(Integer... columns) {
        return new AxisGroup(Kind.VECTOR, List.of(columns));
    }

    private static double[] concatenate(double[]... parts) {
        return Stream.of(parts).flatMapToDouble(Arrays::stream).toArray();
    }

    private double[] createNoise(double... scales) {
        return Arrays.stream(scales).map(scale -> scale * random.nextGaussian()).toArray();
    }

    private double[] createDirection(int dimensionCount, double norm) {
        double[] values = IntStream.range(0, dimensionCount)
                .mapToDouble(_ -> random.nextGaussian())
                .toArray();
        double length =
                Math.sqrt(Arrays.stream(values).map(value -> value * value).sum());
        return Arrays.stream(values).map(value -> norm * value / length).toArray();
    }

    /** Returns noisy points that are connected by links of length 0.3 with random directions. */
    private double[] createChain(int pointCount, int dimensionCount) {
        double[] values = new double[pointCount * dimensionCount];
        for (int point = 0; point < pointCount; point++) {
            double[] link = createDirection(dimensionCount, 0.3);
            for (int axis = 0, index = point * dimensionCount; axis < dimensionCount; axis++, index++) {
                values[index] =
                        (point == 0 ? 2 : values[index - dimensionCount]) + link[axis] + 0.01 * random.nextGaussian();
            }
        }
        return values;
    }
}
