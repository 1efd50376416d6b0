package dev.polyview.engine.descriptor;

import dev.polyview.engine.KernelBenchmark;
import dev.polyview.engine.flow.LucasKanadeKernel;
import dev.polyview.engine.flow.PaddedImageLayout;
import dev.polyview.testsupport.MatrixFixtures;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Measures the throughput of the motion-grid kernels. Each invocation processes one frame. */
public class DescriptorBenchmark extends KernelBenchmark {
    private static final int HORIZONTAL_POOLING_FLOPS =
            2 * GridPoolingKernel.GRID_FEATURE_COUNT * PaddedImageLayout.WIDTH;

    private final Random random = new Random(0);
    private final float[] previous = MatrixFixtures.sampleGaussian(PaddedImageLayout.ARRAY_LENGTH, random);
    private final float[] current = MatrixFixtures.sampleGaussian(PaddedImageLayout.ARRAY_LENGTH, random);
    private final float[] pixelWeights = new MotionGrid().pixelWeights;
    private final float[] cells = new float[GridPoolingKernel.GRID_FEATURE_COUNT];
    private final LucasKanadeKernel flowKernel = new LucasKanadeKernel();
    private final GridPoolingKernel poolingKernel = new GridPoolingKernel();

    /** The operation counts per pixel are for the gradients, window sums, linear solve and median filters. */
    @Benchmark
    @OperationsPerInvocation(PaddedImageLayout.WIDTH * PaddedImageLayout.HEIGHT * (14 + 40 + 15 + 44))
    public float[] estimateFlow() {
        flowKernel.estimateFlow(previous, current);
        return flowKernel.flowX;
    }

    /** The windows of the eight grid rows overlap, and total 120 pixel rows. */
    @Benchmark
    @OperationsPerInvocation(120 * PaddedImageLayout.WIDTH * 14 + HORIZONTAL_POOLING_FLOPS)
    public float[] poolFlow() {
        poolingKernel.poolFlow(previous, current, pixelWeights, 25, cells, 0);
        return cells;
    }

    @Benchmark
    @OperationsPerInvocation(120 * PaddedImageLayout.WIDTH * 16 + HORIZONTAL_POOLING_FLOPS)
    public float[] poolEdges() {
        poolingKernel.poolEdges(current, pixelWeights, cells, 0);
        return cells;
    }
}
