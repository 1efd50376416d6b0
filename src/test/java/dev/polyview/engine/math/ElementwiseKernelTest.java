package dev.polyview.engine.math;

import static dev.polyview.testsupport.MatrixFixtures.sampleGaussian;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ElementwiseKernelTest {
    @Test
    void expMatchesMathExpWithinRoundingError() {
        float[] values = new float[ElementwiseKernel.roundUpToLanes(16_001)];
        for (int i = 0; i < values.length; i++) {
            values[i] = Math.min(80, -80 + i / 100f);
        }
        float[] exponents = values.clone();

        ElementwiseKernel.exp(values, 0, values.length);

        for (int i = 0; i < values.length; i++) {
            assertThat(values[i] / Math.exp(exponents[i])).isCloseTo(1, within(4e-7));
        }
    }

    @Test
    void expReturnsZeroBelowMinimumArgument() {
        float[] values = new float[ElementwiseKernel.roundUpToLanes(3)];
        System.arraycopy(new float[] {-80.5f, -1e30f, Float.NEGATIVE_INFINITY}, 0, values, 0, 3);

        ElementwiseKernel.exp(values, 0, values.length);

        assertThat(values).startsWith(0, 0, 0, 1);
    }

    @Property(tries = 60, seed = "1")
    void addScaledMatchesScalarLoop(@ForAll @IntRange(max = 70) int count, @ForAll long seed) {
        Random random = new Random(seed);
        float[] source = sampleGaussian(count + 3, random);
        float[] sum = sampleGaussian(count + 9, random);
        float[] expected = sum.clone();
        for (int i = 0; i < count; i++) {
            expected[5 + i] += 0.3f * source[3 + i];
        }

        ElementwiseKernel.addScaled(source, 3, 0.3f, sum, 5, count);

        assertThat(sum).containsExactly(expected);
    }

    @Property(tries = 60, seed = "2")
    void shiftAndScaleMatchesScalarLoop(@ForAll @IntRange(max = 70) int count, @ForAll long seed) {
        Random random = new Random(seed);
        float[] source = sampleGaussian(count + 2, random);
        float[] shift = sampleGaussian(count, random);
        float[] scale = sampleGaussian(count, random);
        float[] expected = new float[count + 4];
        for (int i = 0; i < count; i++) {
            expected[1 + i] = (source[2 + i] + shift[i]) * scale[i];
        }
        float[] target = new float[count + 4];

        ElementwiseKernel.shiftAndScale(source, 2, shift, scale, target, 1);

        assertThat(target).containsExactly(expected);
    }

    @Property(tries = 60, seed = "3")
    void sumSquaresMatchesScalarLoop(@ForAll @IntRange(max = 200) int count, @ForAll long seed) {
        float[] values = sampleGaussian(count + 5, new Random(seed));
        double expected = IntStream.range(2, 2 + count)
                .mapToDouble(i -> values[i] * values[i])
                .sum();

        assertThat((double) ElementwiseKernel.sumSquares(values, 2, count)).isCloseTo(expected, within(1e-3));
    }
}
