package dev.polyview.testsupport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Generates noisy three-column sine waves, whose label sets the frequency, and formats them as CSV. */
public final class WaveTables {
    public static final double RATE = 50;

    private WaveTables() {}

    public static double[][] generateWave(int label, int frameCount, long seed) {
        RandomGenerator random = new SplittableRandom(seed);
        double phase = random.nextDouble(6);
        return IntStream.range(0, frameCount)
                .mapToObj(frame -> IntStream.range(0, 3)
                        .mapToDouble(column -> Math.sin((1 + label) * 4.4 * frame / RATE + phase + column)
                                + 0.2 * random.nextGaussian())
                        .toArray())
                .toArray(double[][]::new);
    }

    public static double[][] generateNoise(int frameCount, long seed) {
        RandomGenerator random = new SplittableRandom(seed);
        return Stream.generate(() ->
                        DoubleStream.generate(random::nextGaussian).limit(3).toArray())
                .limit(frameCount)
                .toArray(double[][]::new);
    }

    /** Returns the columns x, y and z, after a first column whose cell {@code firstCell} supplies for each frame index. */
    public static String toCsv(String firstName, IntFunction<Object> firstCell, double[][] frames) {
        return IntStream.range(0, frames.length)
                .mapToObj(index -> firstCell.apply(index) + "," + formatRow(frames[index]))
                .collect(Collectors.joining("\n", firstName + ",x,y,z\n", "\n"));
    }

    public static String toTimedCsv(double startSeconds, double[][] frames) {
        return toCsv("time", index -> String.format(Locale.ROOT, "%.3f", startSeconds + index / RATE), frames);
    }

    public static String toUntimedCsv(double[][] frames) {
        return toCsv("frame", index -> index, frames);
    }

    /** Creates a file for each actor, label and take, of the view "imu". */
    public static ImportArchiveBuilder createArchive(
            int actorCount, int labelCount, int takeCount, Function<Take, String> createCsv) {
        ImportArchiveBuilder zip = new ImportArchiveBuilder();
        for (int index = 0; index < actorCount * labelCount * takeCount; index++) {
            Take take = new Take(index / takeCount / labelCount, index / takeCount % labelCount, index % takeCount);
            zip.files.put(take.name() + ".csv", createCsv.apply(take).getBytes(UTF_8));
            zip.manifest.add("%s,a%d,l%d,imu,%1$s.csv".formatted(take.name(), take.actor, take.label));
        }
        return zip;
    }

    public record Take(int actor, int label, int index) {
        public String name() {
            return "a%d-l%d-%d".formatted(actor, label, index);
        }

        public long seed() {
            return 10_000L * actor + 100L * label + index;
        }
    }

    private static String formatRow(double[] values) {
        return Arrays.stream(values).mapToObj(Double::toString).collect(Collectors.joining(","));
    }
}
