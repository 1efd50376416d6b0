package dev.polyview.engine.ensemble;

import dev.polyview.engine.KernelBenchmark;
import dev.polyview.testsupport.MatrixFixtures;
import java.util.Random;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

public class RandomFeatureBenchmark extends KernelBenchmark {
    private static final int UNIT_COUNT = 1024;
    private static final int TAPS_PER_UNIT = 6;

    private final Random random = new Random(0);
    private final float[] clip = MatrixFixtures.sampleGaussian(384 * TemporalPooling.FRAME_BLOCK, random);
    private final int[] tapEndOffsets = IntStream.rangeClosed(1, UNIT_COUNT)
            .map(unit -> unit * TAPS_PER_UNIT)
            .toArray();
    private final int[] inputOffsets = random.ints(UNIT_COUNT * TAPS_PER_UNIT, 0, 384)
            .map(feature -> feature * TemporalPooling.FRAME_BLOCK)
            .toArray();
    private final float[] weights = MatrixFixtures.sampleGaussian(inputOffsets.length, random);
    private final float[] thresholds = MatrixFixtures.sampleGaussian(UNIT_COUNT, random);
    private final float[] activations = new float[UNIT_COUNT * TemporalPooling.FRAME_BLOCK];

    /** One camera's clip. */
    @Benchmark
    @OperationsPerInvocation(UNIT_COUNT * TemporalPooling.FRAME_BLOCK * (2 * TAPS_PER_UNIT + 2))
    public float[] computeActivations() {
        RandomFeatureKernel.computeActivations(
                clip, TemporalPooling.FRAME_BLOCK, tapEndOffsets, inputOffsets, weights, thresholds, activations);
        return activations;
    }
}
