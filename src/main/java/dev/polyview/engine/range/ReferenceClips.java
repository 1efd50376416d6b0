package dev.polyview.engine.range;

import static dev.polyview.engine.range.ChannelStatistics.DIRECTION;
import static dev.polyview.engine.range.ChannelStatistics.LOG_MAGNITUDE;
import static dev.polyview.engine.range.ChannelStatistics.LOG_VARIATION;

import dev.polyview.engine.math.Median;
import dev.polyview.engine.range.Channel.Role;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/**
 * Compares a clip with the training clips of similar <i>intensity</i>, which is the mean log variation of the channels
 * that measure gravity or a field. Intensity does not depend on any unit, so it tells a still gyroscope from one in a
 * larger unit. Without such channels, all training clips are neighbours.
 */
final class ReferenceClips {
    private static final double NEIGHBOR_FRACTION = 0.125;
    private static final int MIN_NEIGHBOR_COUNT = 20;

    private final FMatrixRMaj references;
    private final List<Role> roles;
    private final double[] intensities;

    /** {@code references} has the {@link ChannelStatistics} of the training clips, in the order of {@link #sortByIntensity}. */
    ReferenceClips(FMatrixRMaj references, List<Role> roles) {
        this.references = references;
        this.roles = roles;
        intensities = IntStream.range(0, references.numRows)
                .mapToDouble(row -> computeIntensity(references, row, roles))
                .toArray();
    }

    /** Returns the row indices in ascending order of intensity, followed by the rows that have none. */
    static int[] sortByIntensity(FMatrixRMaj statistics, List<Role> roles) {
        return IntStream.range(0, statistics.numRows)
                .boxed()
                .sorted(Comparator.comparingDouble(row -> computeIntensity(statistics, row, roles)))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** Compares a row of {@code statistics} with its neighbours among the rows that satisfy {@code isCandidate}. */
    Comparison compareClip(FMatrixRMaj statistics, int row, IntPredicate isCandidate) {
        double intensity = computeIntensity(statistics, row, roles);
        int[] candidates =
                IntStream.range(0, references.numRows).filter(isCandidate).toArray();
        int end = candidates.length;
        while (end > 0 && Double.isNaN(intensities[candidates[end - 1]])) {
            end--;
        }
        if (end == 0 || Double.isNaN(intensity)) {
            return new Comparison(statistics, row, candidates, 0);
        }
        int neighborCount = Math.max(MIN_NEIGHBOR_COUNT, (int) (NEIGHBOR_FRACTION * end));
        int start = 0;
        while (end - start > neighborCount) {
            if (intensity - intensities[candidates[start]] > intensities[candidates[end - 1]] - intensity) {
                start++;
            } else {
                end--;
            }
        }
        double nearestIntensity =
                Math.min(Math.max(intensity, intensities[candidates[start]]), intensities[candidates[end - 1]]);
        return new Comparison(
                statistics, row, Arrays.copyOfRange(candidates, start, end), intensity - nearestIntensity);
    }

    /** Returns NaN if the clip has no gravity or field channel. */
    private static double computeIntensity(FMatrixRMaj statistics, int row, List<Role> roles) {
        double sum = 0;
        int count = 0;
        for (int channel = 0; channel < roles.size(); channel++) {
            double logVariation = ChannelStatistics.get(statistics, row, channel, LOG_VARIATION);
            if (roles.get(channel) != Role.SIGNAL && Double.isFinite(logVariation)) {
                sum += logVariation;
                count++;
            }
        }
        return sum / count;
    }

    /** One clip and its neighbours. Each method returns NaN if the clip or all neighbours lack the statistic. */
    final class Comparison {
        private final FMatrixRMaj statistics;
        private final int row;
        private final int[] neighbors;

        /** The signed distance of the clip's intensity from the neighbours' range, by which a signal may also differ. */
        private final double intensityExcess;

        private Comparison(FMatrixRMaj statistics, int row, int[] neighbors, double intensityExcess) {
            this.statistics = statistics;
            this.row = row;
            this.neighbors = neighbors;
            this.intensityExcess = intensityExcess;
        }

        /** Returns the distance of the log magnitude from the neighbours' range, which is negative inside it. */
        double computeLogExcess(int channel) {
            DoubleSummaryStatistics range = streamLogMagnitudes(channel).summaryStatistics();
            double logMagnitude = ChannelStatistics.get(statistics, row, channel, LOG_MAGNITUDE);
            double extension = roles.get(channel) == Role.SIGNAL ? intensityExcess : 0;
            return range.getCount() == 0
                    ? Double.NaN
                    : Math.max(
                            range.getMin() + Math.min(0, extension) - logMagnitude,
                            logMagnitude - range.getMax() - Math.max(0, extension));
        }

        /** Returns the magnitude divided by the neighbours' median. */
        double computeMagnitudeRatio(int channel) {
            return StrictMath.exp(ChannelStatistics.get(statistics, row, channel, LOG_MAGNITUDE)
                    - Median.of(streamLogMagnitudes(channel)));
        }

        /** Returns the angle from a gravity channel's direction to the nearest neighbour's. Other channels give NaN. */
        double computeDegrees(int channel) {
            if (roles.get(channel) != Role.GRAVITY) {
                return Double.NaN;
            }
            double maxCosine = Arrays.stream(neighbors)
                    .mapToDouble(neighbor -> computeCosine(neighbor, channel))
                    .filter(Double::isFinite)
                    .max()
                    .orElse(Double.NaN);
            return StrictMath.toDegrees(StrictMath.acos(Math.clamp(maxCosine, -1, 1)));
        }

        private double computeCosine(int neighbor, int channel) {
            double cosine = 0;
            for (int statistic = DIRECTION; statistic < DIRECTION + 3; statistic++) {
                cosine += ChannelStatistics.get(statistics, row, channel, statistic)
                        * ChannelStatistics.get(references, neighbor, channel, statistic);
            }
            return cosine;
        }

        private DoubleStream streamLogMagnitudes(int channel) {
            return Arrays.stream(neighbors)
                    .mapToDouble(neighbor -> ChannelStatistics.get(references, neighbor, channel, LOG_MAGNITUDE))
                    .filter(Double::isFinite);
        }
    }
}
