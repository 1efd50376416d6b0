package dev.polyview.engine.tracking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Rect;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IntegralImageTest {
    private static final FrameSize SIZE = new FrameSize(31, 23);

    @ParameterizedTest
    @CsvSource({"0, 0, 31, 23", "3.3, 2.7, 25.1, 19.4", "10.2, 10.6, 13.1, 12.9", "-9, -4, 40, 30", "50, 50, 60, 60"})
    void matchesAreaWeightedMean(double left, double top, double right, double bottom) {
        byte[] gray = new byte[SIZE.pixelCount()];
        new Random(1).nextBytes(gray);
        IntegralImage image = new IntegralImage(SIZE);
        image.setImage(gray);

        float[] output = image.resample(new Rect(left, top, right, bottom), new FrameSize(6, 4));

        double cellWidth = Math.max(1, (right - left) / 6);
        double cellHeight = Math.max(1, (bottom - top) / 4);
        for (int cell = 0; cell < output.length; cell++) {
            Rect area = new Rect(0, 0, cellWidth, cellHeight)
                    .translate(
                            Math.clamp(
                                    left + (cell % 6 + 0.5) * (right - left) / 6 - cellWidth / 2,
                                    0,
                                    SIZE.width() - cellWidth),
                            Math.clamp(
                                    top + (Math.floorDiv(cell, 6) + 0.5) * (bottom - top) / 4 - cellHeight / 2,
                                    0,
                                    SIZE.height() - cellHeight));
            double sum = IntStream.range(0, gray.length)
                    .mapToDouble(pixel -> (gray[pixel] & 0xff)
                            * new Rect(0, 0, 1, 1)
                                    .translate(pixel % SIZE.width(), Math.floorDiv(pixel, SIZE.width()))
                                    .intersect(area)
                                    .area())
                    .sum();
            assertThat((double) output[cell]).isCloseTo(sum / area.area(), within(1e-3));
        }
    }
}
