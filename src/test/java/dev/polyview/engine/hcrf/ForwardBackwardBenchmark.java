package dev.polyview.engine.hcrf;

import dev.polyview.engine.KernelBenchmark;
import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.testsupport.MatrixFixtures;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;

/** Measures HCRF training steps on a batch of 20 sequences of 75 frames and 150 features, with 33 shared states. */
public class ForwardBackwardBenchmark extends KernelBenchmark {
    private static final int LABEL_COUNT = 11;
    private static final int STATE_COUNT = 3 * LABEL_COUNT;

    private List<HcrfExample> batch;
    private float[] weights;
    private float[] gradient;
    private BatchGradient batchGradient;
    private OptimizerKernel.AdamMoments moments;

    @Setup
    public void setUp() {
        Random random = new Random(0);
        batch = IntStream.range(0, 20)
                .mapToObj(i -> new HcrfExample(MatrixFixtures.sampleGaussian(75, 150, 1, random), i % LABEL_COUNT))
                .toList();
        Hcrf model = RandomHcrf.createWithSharedStates(150, LABEL_COUNT, STATE_COUNT, 0.1, 5, random);
        WeightLayout layout = WeightLayout.of(model);
        weights = layout.pack(model);
        batchGradient =
                new BatchGradient(layout, model.inverseTemperature(), 0, TaskContext.of(new ParallelExecutor(1)));
        gradient = computeGradient();
        moments = new OptimizerKernel.AdamMoments(weights.length);
    }

    /** The error threshold is 0, so the backward pass runs for every label. */
    @Benchmark
    @OperationsPerInvocation(20 * 75 * 2 * STATE_COUNT * (2 * 150 + 3 * LABEL_COUNT * STATE_COUNT))
    public float[] computeGradient() {
        return batchGradient.computeGradient(weights, batch);
    }

    @Benchmark
    @OperationsPerInvocation((150 + LABEL_COUNT * (STATE_COUNT + 1)) * STATE_COUNT * 22)
    public float[] applyAdamStep() {
        OptimizerKernel.applyAdamStep(weights, gradient, moments, 0, weights.length, 100, 1e-6f, 1e-4f);
        return weights;
    }
}
