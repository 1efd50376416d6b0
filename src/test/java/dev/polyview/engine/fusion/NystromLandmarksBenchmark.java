package dev.polyview.engine.fusion;

import dev.polyview.engine.KernelBenchmark;
import dev.polyview.testsupport.MatrixFixtures;
import java.util.Random;
import org.ejml.data.FMatrixRMaj;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

public class NystromLandmarksBenchmark extends KernelBenchmark {
    private final Random random = new Random(0);
    private final NystromLandmarks landmarks =
            NystromLandmarks.of(MatrixFixtures.sampleGaussian(400, 384, 1, random), Bandwidth.DEFAULT);
    private final FMatrixRMaj frames = MatrixFixtures.sampleGaussian(512, 384, 1, random);

    /** 512 frames of one camera against 400 landmarks. */
    @Benchmark
    @OperationsPerInvocation(2 * 512 * 384 * 400)
    public FMatrixRMaj evaluateKernel() {
        return landmarks.evaluateKernel(frames);
    }
}
