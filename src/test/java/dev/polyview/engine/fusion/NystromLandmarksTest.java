package dev.polyview.engine.fusion;

import static dev.polyview.testsupport.MatrixFixtures.assertClose;
import static dev.polyview.testsupport.MatrixFixtures.sampleGaussian;
import static dev.polyview.testsupport.MatrixFixtures.toSimpleMatrix;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.ejml.data.FMatrixRMaj;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;

class NystromLandmarksTest {
    private final Random random = new Random(1);

    @Property(tries = 40, seed = "1")
    void kernelValuesMatchTheRbfFormula(
            @ForAll @IntRange(min = 2, max = 70) int landmarkCount,
            @ForAll @IntRange(min = 2, max = 40) int featureCount) {
        FMatrixRMaj points = sampleGaussian(landmarkCount, featureCount, 1, random);
        FMatrixRMaj frames = sampleGaussian(9, featureCount, 1.5, random);
        NystromLandmarks landmarks = NystromLandmarks.of(points, Bandwidth.DEFAULT);
        SimpleMatrix expected = new SimpleMatrix(9, landmarkCount)
                .elementOp((int frame, int point, double _) -> Math.exp(-landmarks.gamma()
                        * Math.pow(
                                toSimpleMatrix(frames)
                                        .getRow(frame)
                                        .minus(toSimpleMatrix(points).getRow(point))
                                        .normF(),
                                2)));

        assertClose(toSimpleMatrix(landmarks.evaluateKernel(frames)), expected, 1e-5);
    }

    @Test
    void defaultSigmaSquaredIsTwiceTheMedianSquaredDistance() {
        FMatrixRMaj points = new FMatrixRMaj(new float[] {0, 0, 0, 1, 3});

        assertThat(NystromLandmarks.of(points, Bandwidth.DEFAULT).gamma()).isEqualTo(1f / (2 * 4));
    }

    @Test
    void eachLandmarkMovesToTheMeanOfItsNearestFrames() {
        NystromLandmarks landmarks = NystromLandmarks.of(new FMatrixRMaj(new float[] {0, 10, 100}), Bandwidth.DEFAULT);

        NystromLandmarks moved = landmarks.refineByKMeans(
                new FMatrixRMaj(new float[] {2, 4, 14, 99}), new int[] {0, 1, 2}, new FMatrixRMaj(0, 0));

        assertThat(moved.points().data).containsExactly(2, 12, 100);
        assertThat(moved.squaredNorms().data).containsExactly(4, 144, 10_000);
    }

    @Test
    void featuresOfTheLandmarksReproduceTheirKernel() {
        FMatrixRMaj points = sampleGaussian(40, 6, 1, random);
        NystromLandmarks landmarks = NystromLandmarks.of(points, Bandwidth.DEFAULT);
        SimpleMatrix kernel = toSimpleMatrix(landmarks.evaluateKernel(points));

        SimpleMatrix features = kernel.mult(toSimpleMatrix(landmarks.computeWhitener()));

        assertClose(features.mult(features.transpose()), kernel, 1e-3);
    }
}
