package dev.polyview.engine.recognition;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceResampler;
import dev.polyview.engine.instant.StepGrid;
import dev.polyview.engine.math.ElementwiseKernel;
import dev.polyview.engine.math.Indices;
import dev.polyview.engine.math.Median;
import dev.polyview.engine.math.Quantile;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;

/**
 * The duration and activity of each label's training sequences. Continuous recognition uses them for its time scales, and to detect idle instants.
 *
 * @param variances for each view, the mean within-clip variance of its features, of shape [1, features]
 */
public record ActionStatistics(
        @JsonProperty("labels") List<LabelStatistics> labels,
        @JsonProperty("variances") List<FMatrixRMaj> variances) {
    private static final int MAX_SEQUENCES_PER_LABEL = 40;
    private static final int WINDOWS_PER_SEQUENCE = 7;
    private static final double TAIL_FRACTION = 0.05;
    private static final double ACTIVITY_SECONDS = 0.5;
    private static final int MIN_ACTIVITY_FRAMES = 7;

    /** A window is active if it has this fraction of some label's minimum activity, summed over the views. */
    private static final double MIN_ACTIVITY_FRACTION = 0.2;

    /** A label with no more activity is a still posture, or motion that is too fast for the lag, so no window is idle. */
    private static final double MAX_STILL_ACTIVITY = 1e-3;

    /** In a short window, fast motion has a negative autocovariance, but so has noise to a lesser degree. */
    private static final double NEGATIVE_ACTIVITY_WEIGHT = 0.25;

    /**
     * Motion is autocorrelated at this lag, and noise is not. Optical flow uses two frames, so its noise is correlated
     * at lag 1.
     */
    private static final int ACTIVITY_LAG_FRAMES = 2;

    /**
     * One label's statistics. A minimum is the 5th percentile. A view that the label lacks has
     * activity 0.
     */
    public record LabelStatistics(
            @JsonProperty("medianSeconds") double medianSeconds,

            @JsonProperty("minActivityByView") List<Double> minActivityByView) {}

    static ActionStatistics compute(TrainingSet trainingSet, InputSchema schema, TaskContext context) {
        Map<String, List<Sequence>> byLabel = trainingSet.sequences().stream()
                .collect(Collectors.groupingBy(Sequence::label, TreeMap::new, Collectors.toList()));
        List<List<Map<String, Clip>>> samples =
                byLabel.values().stream().map(ActionStatistics::sampleSequences).toList();
        ActionStatistics normalizer = new ActionStatistics(
                List.of(), context.map(schema.views(), view -> computeMeanVariances(samples, view)));
        return new ActionStatistics(
                context.map(samples, sample -> normalizer.computeLabelStatistics(sample, schema)),
                normalizer.variances);
    }

    boolean matches(InputSchema schema, int labelCount) {
        return labels.size() == labelCount
                && labels.stream()
                        .allMatch(label -> label.medianSeconds > 0
                                && Double.isFinite(label.medianSeconds)
                                && label.minActivityByView.size()
                                        == schema.views().size())
                && variances.stream()
                        .map(FMatrixRMaj::getNumElements)
                        .toList()
                        .equals(schema.views().stream()
                                .map(InputSchema.View::usedFeatureCount)
                                .toList());
    }

    StepGrid selectStepGrid(InputSchema schema) {
        return StepGrid.select(schema, streamMedianSeconds().min().orElseThrow());
    }

    /** Returns the length of the window in which an instant's activity is measured. */
    public static double getActivitySeconds(InputSchema schema) {
        return Math.max(ACTIVITY_SECONDS, MIN_ACTIVITY_FRAMES / schema.frameRate());
    }

    public DoubleStream streamMedianSeconds() {
        return labels.stream().mapToDouble(LabelStatistics::medianSeconds);
    }

    /** Returns whether the clips have enough motion for some label. Constant clips do not. */
    public boolean isActive(Map<String, Clip> clips, InputSchema schema) {
        if (clips.values().stream().allMatch(Clip::isConstant)) {
            return false;
        }
        double[] activity = computeActivity(clips, schema);
        double sum = Arrays.stream(activity).sum();
        double total = Math.max(sum, -NEGATIVE_ACTIVITY_WEIGHT * sum);
        for (LabelStatistics label : labels) {
            double minTotal = 0;
            for (int view = 0; view < activity.length; view++) {
                minTotal += !clips.containsKey(schema.views().get(view).name()) ? 0 : label.minActivityByView.get(view);
            }
            if (minTotal <= MAX_STILL_ACTIVITY || total > MIN_ACTIVITY_FRACTION * minTotal) {
                return true;
            }
        }
        return false;
    }

    /** Returns each view's mean normalised autocovariance: below 1 for most actions, near 0 for noise, and 0 if absent. */
    private double[] computeActivity(Map<String, Clip> clips, InputSchema schema) {
        return computeNormalizedAutocovariance(clips, schema, ACTIVITY_LAG_FRAMES);
    }

    /** Returns the normalised variance, including noise, summed over the views. */
    public double computeVariance(Map<String, Clip> clips, InputSchema schema) {
        return Arrays.stream(computeNormalizedAutocovariance(clips, schema, 0)).sum();
    }

    private double[] computeNormalizedAutocovariance(Map<String, Clip> clips, InputSchema schema, int lag) {
        double[] byView = new double[variances.size()];
        for (int viewIndex = 0; viewIndex < byView.length; viewIndex++) {
            InputSchema.View view = schema.views().get(viewIndex);
            Clip clip = clips.get(view.name());
            float[] covariances = clip == null ? new float[0] : clip.computeAutocovariances(view, lag);
            float[] meanVariances = variances.get(viewIndex).data;
            for (int feature = 0; feature < covariances.length; feature++) {
                byView[viewIndex] += meanVariances[feature] > 0
                        ? covariances[feature] / meanVariances[feature] / covariances.length
                        : 0;
            }
        }
        return byView;
    }

    private LabelStatistics computeLabelStatistics(List<Map<String, Clip>> sample, InputSchema schema) {
        double[] seconds = sample.stream()
                .mapToDouble(
                        clips -> new SequenceResampler(schema, clips).computeDurationSeconds() + 1 / schema.frameRate())
                .toArray();
        List<double[]> activities = sample.stream()
                .map(clips -> computeMedianActivity(clips, schema))
                .toList();
        List<Double> minActivityByView = IntStream.range(0, variances.size())
                .mapToObj(view -> Quantile.of(
                        activities.stream()
                                .mapToDouble(activity -> activity[view])
                                .filter(activity -> activity != 0),
                        TAIL_FRACTION))
                .toList();
        return new LabelStatistics(Quantile.of(Arrays.stream(seconds), 0.5), minActivityByView);
    }

    /** Returns each view's median activity in short windows, or that of the whole sequence if it is lower. */
    private double[] computeMedianActivity(Map<String, Clip> clips, InputSchema schema) {
        SequenceResampler resampler = new SequenceResampler(schema, clips);
        double windowSeconds = getActivitySeconds(schema);
        double lastStart = Math.max(0, resampler.computeDurationSeconds() - windowSeconds);
        List<double[]> windows = IntStream.range(0, WINDOWS_PER_SEQUENCE)
                .mapToDouble(window -> (window + 0.5) * lastStart / WINDOWS_PER_SEQUENCE)
                .mapToObj(start -> computeActivity(resampler.sliceClips(start, start + windowSeconds), schema))
                .toList();
        double[] activity = computeActivity(clips, schema);
        Arrays.setAll(
                activity,
                view -> Math.min(
                        activity[view], Median.of(windows.stream().mapToDouble(window -> Math.abs(window[view])))));
        return activity;
    }

    private static List<Map<String, Clip>> sampleSequences(List<Sequence> sequences) {
        return Indices.sampleEvenly(sequences, MAX_SEQUENCES_PER_LABEL).stream()
                .map(Sequence::clips)
                .toList();
    }

    private static FMatrixRMaj computeMeanVariances(List<List<Map<String, Clip>>> samples, InputSchema.View view) {
        List<Clip> clips = samples.stream()
                .flatMap(List::stream)
                .flatMap(views -> Stream.ofNullable(views.get(view.name())))
                .toList();
        FMatrixRMaj mean = new FMatrixRMaj(1, view.usedFeatureCount());
        clips.forEach(clip -> ElementwiseKernel.addScaled(
                clip.computeAutocovariances(view, 0), 0, 1f / clips.size(), mean.data, 0, mean.numCols));
        return mean;
    }
}
