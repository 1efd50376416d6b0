package dev.polyview.engine.descriptor;

import static dev.polyview.testsupport.MatrixFixtures.assertClose;
import static dev.polyview.testsupport.MatrixFixtures.toSimpleMatrix;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.testsupport.MatrixFixtures;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;

class MotionContextTest {
    private static final TaskContext SINGLE_THREAD_CONTEXT = TaskContext.of(new ParallelExecutor(1));

    private final Random random = new Random(1);

    @Test
    void basisEqualsLeadingSingularVectorsOfCenteredWindows() {
        List<FeatureMatrix> clips = createClips(30, 1, 17, 4, 25);
        SimpleMatrix windows = clips.stream()
                .flatMap(clip ->
                        IntStream.range(0, clip.frameCount()).mapToObj(frameIndex -> extractWindow(clip, frameIndex)))
                .reduce((upper, lower) -> upper.concatRows(lower))
                .orElseThrow();
        SimpleMatrix ones = SimpleMatrix.ones(windows.getNumRows(), 1);
        SimpleMatrix mean = ones.transpose().mult(windows).divide(windows.getNumRows());
        SimpleMatrix expected = windows.minus(ones.mult(mean)).svd(true).getV().cols(0, 50);
        for (int k = 0; k < 50; k++) {
            SimpleMatrix column = expected.getColumn(k);
            expected.setColumn(k, column.elementMax() == column.elementMaxAbs() ? column : column.negative());
        }

        MotionContext motionContext = MotionContext.fit(clips, SINGLE_THREAD_CONTEXT);

        assertClose(toSimpleMatrix(motionContext.mean()), mean, 1e-6);
        assertClose(toSimpleMatrix(motionContext.basis()), expected, 1e-3);
        assertThat(MotionContext.fit(clips, TaskContext.of(new ParallelExecutor(3)))
                        .basis()
                        .data)
                .isEqualTo(motionContext.basis().data);
    }

    @Test
    void appendsComponentsOfCurrentPrecedingAndFollowingWindows() {
        MotionContext motionContext = new MotionContext(
                MatrixFixtures.sampleGaussian(1, 1080, 0.1, random),
                MatrixFixtures.sampleGaussian(1080, 50, 0.1, random));
        FeatureMatrix clip = createClips(1030).getFirst();

        SimpleMatrix appended = toSimpleMatrix(motionContext.appendTo(clip).offsets());

        assertThat(appended.getNumCols()).isEqualTo(286).isEqualTo(MotionContext.OUTPUT_FEATURE_COUNT);
        for (int frameIndex : new int[] {0, 3, 500, 1023, 1024, 1029}) {
            SimpleMatrix expected = toSimpleMatrix(clip.offsets())
                    .getRow(frameIndex)
                    .concatColumns(
                            projectWindow(motionContext, clip, frameIndex),
                            projectWindow(motionContext, clip, frameIndex - 5).cols(0, 10),
                            projectWindow(motionContext, clip, frameIndex + 5).cols(0, 10));
            assertClose(appended.getRow(frameIndex), expected, 1e-4);
        }
    }

    @Test
    void setsComponentsBeyondRankToZero() {
        SimpleMatrix basis = toSimpleMatrix(
                MotionContext.fit(createClips(8), SINGLE_THREAD_CONTEXT).basis());
        FeatureMatrix zeroClip = FeatureMatrix.ofValues(new FMatrixRMaj(3, 216));

        assertClose(basis.cols(0, 7).transpose().mult(basis.cols(0, 7)), SimpleMatrix.identity(7), 1e-4);
        assertThat(basis.cols(7, 50).elementMaxAbs()).isZero();
        assertThat(MotionContext.fit(List.of(zeroClip), SINGLE_THREAD_CONTEXT)
                        .appendTo(zeroClip)
                        .offsets()
                        .data)
                .containsOnly(0);
    }

    private List<FeatureMatrix> createClips(int... frameCounts) {
        return IntStream.of(frameCounts)
                .mapToObj(frameCount ->
                        FeatureMatrix.ofValues(MatrixFixtures.sampleGaussian(frameCount, 216, 0.1, random)))
                .toList();
    }

    private static SimpleMatrix projectWindow(MotionContext motionContext, FeatureMatrix clip, int centerIndex) {
        return extractWindow(clip, centerIndex)
                .minus(toSimpleMatrix(motionContext.mean()))
                .mult(toSimpleMatrix(motionContext.basis()));
    }

    private static SimpleMatrix extractWindow(FeatureMatrix clip, int centerIndex) {
        SimpleMatrix window = new SimpleMatrix(1, 1080);
        for (int i = 0; i < 1080; i++) {
            int frameIndex = centerIndex - 2 + i / 216;
            window.set(
                    i,
                    frameIndex >= 0 && frameIndex < clip.frameCount()
                            ? clip.offsets().get(frameIndex, i % 216)
                            : 0);
        }
        return window;
    }
}
