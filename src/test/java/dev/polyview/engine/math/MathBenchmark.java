package dev.polyview.engine.math;

import dev.polyview.engine.KernelBenchmark;
import dev.polyview.testsupport.MatrixFixtures;
import java.util.Random;
import org.ejml.data.FMatrixRMaj;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Measures the throughput of the matrix products and the exponential, and the processor's peak throughput. */
public class MathBenchmark extends KernelBenchmark {
    private final Random random = new Random(0);
    private final FMatrixRMaj frames = MatrixFixtures.sampleGaussian(512, 1920, 1, random);
    private final FMatrixRMaj scatter = new FMatrixRMaj(1920, 1920);
    private final float[] a = MatrixFixtures.sampleGaussian(100 * 150, random);
    private final float[] b = MatrixFixtures.sampleGaussian(150 * 48, random);
    private final float[] c = new float[100 * 48];
    private final SmallGemmKernel gemmKernel = new SmallGemmKernel(150, 1, 48, 48, 48);

    /** Has the dimensions of one sequence's HCRF emission scores: 100 frames, 150 features and 48 padded states. */
    @Benchmark
    @OperationsPerInvocation(2 * 100 * 150 * 48)
    public float[] multiplySmallMatrices() {
        gemmKernel.addProduct(a, 0, b, 0, c, 0, 100, 150);
        return c;
    }

    /** Has the dimensions of a block of 512 frames with the stacked features of five cameras. */
    @Benchmark
    @OperationsPerInvocation(512 * 1920 * 1921)
    public FMatrixRMaj accumulateScatter() {
        MatrixProducts.addScatter(frames, scatter);
        return scatter;
    }

    @Benchmark
    @OperationsPerInvocation(4800 * 23)
    public float[] computeExponentials() {
        System.arraycopy(a, 0, c, 0, c.length);
        ElementwiseKernel.exp(c, 0, c.length);
        return c;
    }

    /** Measures the upper bound for one core, with a loop that loads nothing from memory. */
    @Benchmark
    @OperationsPerInvocation(24 * 16_000)
    public float[] measurePeakThroughput() {
        FmaThroughputKernel.runFmaLoop(c, 16_000 / ElementwiseKernel.LANES);
        return c;
    }
}
