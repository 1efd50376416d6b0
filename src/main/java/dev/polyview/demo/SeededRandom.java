package dev.polyview.demo;

import java.util.SplittableRandom;

/** A random number generator that is seeded by a name, so that sequences can be rendered in any order. */
final class SeededRandom {
    private final SplittableRandom random;

    SeededRandom(String seed) {
        random = new SplittableRandom(seed.hashCode());
    }

    /**
     * Returns a uniform sample within {@code maxDeviation} of {@code center}. Unlike a Gaussian sample it is bounded,
     * which keeps every actor inside the image.
     */
    double nextUniform(double center, double maxDeviation) {
        return random.nextDouble(center - maxDeviation, center + maxDeviation);
    }

    int nextInt(int bound) {
        return random.nextInt(bound);
    }
}
