package dev.polyview.engine.math;

import static dev.polyview.engine.math.ElementwiseKernel.FLOATS;

import jdk.incubator.vector.FloatVector;

/** A loop of fused multiply-add (FMA) instructions without memory loads, for measuring peak throughput. */
final class FmaThroughputKernel {
    private FmaThroughputKernel() {}

    /** Updates 12 independent accumulators in each iteration, which is enough to hide the latency of an FMA. */
    static void runFmaLoop(float[] output, int iterationCount) {
        FloatVector half = FloatVector.broadcast(FLOATS, 0.5f);
        FloatVector a = half.add(1),
                b = half.add(2),
                c = half.add(3),
                d = half.add(4),
                e = half.add(5),
                f = half.add(6);
        FloatVector g = half.add(7),
                h = half.add(8),
                i = half.add(9),
                j = half.add(10),
                k = half.add(11),
                l = half.add(12);
        for (int iteration = 0; iteration < iterationCount; iteration++) {
            a = half.fma(half, a);
            b = half.fma(half, b);
            c = half.fma(half, c);
            d = half.fma(half, d);
            e = half.fma(half, e);
            f = half.fma(half, f);
            g = half.fma(half, g);
            h = half.fma(half, h);
            i = half.fma(half, i);
            j = half.fma(half, j);
            k = half.fma(half, k);
            l = half.fma(half, l);
        }
        a.add(b)
                .add(c)
                .add(d)
                .add(e)
                .add(f)
                .add(g)
                .add(h)
                .add(i)
                .add(j)
                .add(k)
                .add(l)
                .intoArray(output, 0);
    }
}
