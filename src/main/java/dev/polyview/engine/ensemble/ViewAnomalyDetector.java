package dev.polyview.engine.ensemble;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.FeatureMatrix;
import dev.polyview.engine.ensemble.EnsembleTrainingData.ViewExample;
import dev.polyview.engine.fusion.Standardizer;
import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.math.Indices;
import dev.polyview.engine.math.Quantile;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * A nearest-neighbour outlier detector for frozen, occluded or noisy views. It compares six statistics of a clip's
 * variance and roughness, which depend little on the action, with those of training clips.
 *
 * @param standardizer scales each feature to unit variance
 * @param referenceStatistics shape [reference clips, 6], divided by {@code statisticScales}
 * @param statisticScales shape [1, 6]; the standard deviation of each statistic
 * @param distanceThreshold the 95th percentile of a reference clip's distance to the nearest clip of another group
 */
public record ViewAnomalyDetector(
        @JsonProperty("standardizer") Standardizer standardizer,
        @JsonProperty("referenceStatistics") FMatrixRMaj referenceStatistics,
        @JsonProperty("statisticScales") FMatrixRMaj statisticScales,
        @JsonProperty("distanceThreshold") double distanceThreshold) {
    private static final int MAX_REFERENCE_CLIPS = 1500;
    private static final int STATISTIC_COUNT = 6;
    private static final double THRESHOLD_QUANTILE = 0.95;
    private static final float VARIANCE_EPSILON = 1e-6f;

    /** The statistics are logarithms, so smaller differences are negligible even if all training clips are alike. */
    private static final double MIN_SCALE = 0.1;

    static ViewAnomalyDetector fit(Standardizer standardizer, List<ViewExample> allExamples, TaskContext context) {
        List<ViewExample> examples = Indices.sampleEvenly(allExamples, MAX_REFERENCE_CLIPS);
        int referenceCount = examples.size();
        FMatrixRMaj statistics = new FMatrixRMaj(context.map(
                        examples, example -> computeStatistics(example.clip().features(), standardizer))
                .toArray(float[][]::new));
        FMatrixRMaj statisticScales = new FMatrixRMaj(1, STATISTIC_COUNT);
        for (int statistic = 0; statistic < STATISTIC_COUNT; statistic++) {
            int column = statistic;
            double mean = IntStream.range(0, referenceCount)
                            .mapToDouble(clip -> statistics.get(clip, column))
                            .sum()
                    / referenceCount;
            double variance = IntStream.range(0, referenceCount)
                            .mapToDouble(clip ->
                                    (statistics.get(clip, column) - mean) * (statistics.get(clip, column) - mean))
                            .sum()
                    / referenceCount;
            statisticScales.set(statistic, (float) Math.max(MIN_SCALE, Math.sqrt(variance)));
        }
        CommonOps_FDRM.divideCols(statistics, statisticScales.data);
        int[] groups = examples.stream().mapToInt(ViewExample::group).toArray();
        DoubleStream distances = IntStream.range(0, referenceCount)
                .mapToDouble(clip -> findNearestDistance(
                        statistics, statistics.data, clip * STATISTIC_COUNT, other -> groups[other] != groups[clip]));
        return new ViewAnomalyDetector(
                standardizer,
                statistics,
                statisticScales,
                Math.clamp(Quantile.of(distances, THRESHOLD_QUANTILE), MIN_SCALE, Float.MAX_VALUE));
    }

    /**
     * Returns a score in (0, 1]. By default it is near 1 within the threshold, 0.5 at twice that, and near 0 from
     * three times.
     */
    double computeInlierScore(FeatureMatrix clip, EnsembleSettings settings) {
        FMatrixRMaj query = FMatrixRMaj.wrap(1, STATISTIC_COUNT, computeStatistics(clip, standardizer));
        CommonOps_FDRM.divideCols(query, statisticScales.data);
        return 1
                / (1
                        + StrictMath.pow(
                                findNearestDistance(referenceStatistics, query.data, 0, _ -> true)
                                        / (settings.inlierMidpoint() * distanceThreshold),
                                settings.inlierExponent()));
    }

    /**
     * Returns the logarithms of the 1/8, 1/2 and 7/8 quantiles over the features, first of their variance and then of
     * their roughness. Roughness is the mean squared difference of consecutive frames, divided by the variance.
     */
    private static float[] computeStatistics(FeatureMatrix clip, Standardizer standardizer) {
        int featureCount = clip.featureCount();
        float[] values = clip.offsets().data;
        float[] mean = clip.computeMeanOffsets();
        float[] variances = new float[featureCount];
        float[] roughness = new float[featureCount];
        for (int rowOffset = 0; rowOffset < clip.frameCount() * featureCount; rowOffset += featureCount) {
            ElementwiseKernel.addSquaredDifferences(values, rowOffset, mean, 0, variances);
            ElementwiseKernel.addSquaredDifferences(
                    values, rowOffset, values, Math.max(0, rowOffset - featureCount), roughness);
        }
        for (int feature = 0; feature < featureCount; feature++) {
            float scale = standardizer.scale().data[feature];
            variances[feature] = variances[feature] * scale * scale / clip.frameCount() + VARIANCE_EPSILON;
            roughness[feature] =
                    (roughness[feature] * scale * scale / clip.frameCount() + VARIANCE_EPSILON) / variances[feature];
        }
        Arrays.sort(variances);
        Arrays.sort(roughness);
        int[] ranks = {featureCount / 8, featureCount / 2, featureCount - 1 - featureCount / 8};
        float[] statistics = new float[STATISTIC_COUNT];
        for (int statistic = 0; statistic < STATISTIC_COUNT; statistic++) {
            statistics[statistic] = (float)
                    StrictMath.log((statistic < ranks.length ? variances : roughness)[ranks[statistic % ranks.length]]);
        }
        return statistics;
    }

    private static double findNearestDistance(
            FMatrixRMaj references, float[] query, int queryOffset, IntPredicate isCandidate) {
        float minSquaredDistance = Float.MAX_VALUE;
        for (int clip = 0; clip < references.numRows; clip++) {
            float sum = 0;
            for (int statistic = 0; statistic < STATISTIC_COUNT; statistic++) {
                float difference = references.data[clip * STATISTIC_COUNT + statistic] - query[queryOffset + statistic];
                sum += difference * difference;
            }
            if (sum < minSquaredDistance && isCandidate.test(clip)) {
                minSquaredDistance = sum;
            }
        }
        return Math.sqrt(minSquaredDistance);
    }
}
