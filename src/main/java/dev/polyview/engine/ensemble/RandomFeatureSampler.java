package dev.polyview.engine.ensemble;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.descriptor.FeatureMatrix;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceDescriptors.ViewDescriptors;
import dev.polyview.engine.descriptor.VideoTerm;
import dev.polyview.engine.fusion.Covariance;
import dev.polyview.engine.fusion.Standardizer;
import dev.polyview.engine.math.Indices;
import dev.polyview.engine.math.Median;
import dev.polyview.engine.signal.SignalExpansion;
import dev.polyview.engine.signal.SignalExpansionTrainer;
import dev.polyview.engine.signal.SignalSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * Draws the units of a {@link RandomFeatureMap}. Each term has an equal, consecutive range of units, which read only its
 * features. A unit's threshold is its weighted sum at a random training frame.
 */
final class RandomFeatureSampler {
    private static final int MAX_TABLE_TAPS = 8;
    private static final int MAX_LANDMARK_TAPS = 4;

    /** A motion-grid cell is not informative alone, so its units have more taps. */
    private static final int MAX_GRID_TAPS = 12;

    /** In half of a table's units, each tap has a random lag of up to this fraction of the clip. */
    private static final double MAX_LAG_FRACTION = 0.1;

    /** A table's channels are standardised on at most this many clips. */
    static final int MAX_SAMPLED_CLIPS = 96;

    /** Limits the memory of the clips from which a table's thresholds are drawn. */
    private static final int MAX_RETAINED_VALUES = 1 << 22;

    private record Term(int firstFeature, int featureCount, int maxTapCount) {}

    private final Random random;
    private final List<ViewDescriptors> clips;

    RandomFeatureSampler(List<ViewDescriptors> clips, Random random) {
        this.clips = clips;
        this.random = random;
    }

    static Random createRandom(long seed, int stream) {
        return new Random(new SplittableRandom(seed + stream).nextLong());
    }

    RandomFeatureMap sampleForCameras(
            List<VideoTerm> videoTerms, List<Standardizer> standardizersByView, int unitsPerTerm) {
        return sampleUnits(
                null,
                createCameraStandardizer(videoTerms, standardizersByView),
                /* mirrorAugmented= */ true,
                TemporalPooling.VIDEO,
                videoTerms.stream()
                        .map(term -> new Term(
                                VideoTerm.countFeatures(videoTerms.subList(0, videoTerms.indexOf(term))),
                                term.featureCount(),
                                term == VideoTerm.LANDMARKS ? MAX_LANDMARK_TAPS : MAX_GRID_TAPS))
                        .toList(),
                unitsPerTerm,
                clips.stream().map(ViewDescriptors::features).toList());
    }

    RandomFeatureMap sampleForTable(
            InputSchema schema,
            InputSchema.View view,
            List<TableTerm> tableTerms,
            Standardizer descriptorStandardizer,
            int unitsPerTerm) {
        List<FeatureMatrix> inputs = clips.stream()
                .map(view.hasSignals() ? clip -> requireNonNull(clip.signals()) : ViewDescriptors::features)
                .toList();
        TemporalPooling pooling = TemporalPooling.createForTable(
                tableTerms, Median.of(inputs.stream().mapToDouble(FeatureMatrix::frameCount)), view.usedFeatureCount());
        if (!view.hasSignals()) {
            return sampleUnits(
                    null,
                    descriptorStandardizer,
                    /* mirrorAugmented= */ false,
                    pooling,
                    Collections.nCopies(
                            tableTerms.size(), new Term(0, descriptorStandardizer.featureCount(), MAX_TABLE_TAPS)),
                    unitsPerTerm,
                    inputs);
        }
        List<FeatureMatrix> shuffled = new ArrayList<>(inputs);
        Collections.shuffle(shuffled, random);
        List<FeatureMatrix> sample = shuffled.subList(0, Math.min(MAX_SAMPLED_CLIPS, shuffled.size()));
        List<SignalSet> signalSets =
                tableTerms.stream().map(TableTerm::signalSet).distinct().toList();
        SignalExpansion expansion = SignalExpansionTrainer.fit(
                view, signalSets, view.selectSignalRate(schema.frameRate()), descriptorStandardizer.mean(), sample);
        int[] offsets = Covariance.computeOffsets(expansion.countChannels());
        List<Term> terms = tableTerms.stream()
                .map(term -> signalSets.indexOf(term.signalSet()))
                .map(index -> new Term(offsets[index], offsets[index + 1] - offsets[index], MAX_TABLE_TAPS))
                .toList();
        int channelCount = offsets[signalSets.size()];
        IntFunction<FeatureMatrix> computeChannels = index -> expansion.computeChannels(
                sample.get(index), SignalExpansionTrainer.sampleRotation(random), channelCount, pooling.frameCount());
        List<FeatureMatrix> channels = IntStream.range(
                        0,
                        Math.min(sample.size(), Math.ceilDiv(MAX_RETAINED_VALUES, channelCount * pooling.frameCount())))
                .mapToObj(computeChannels)
                .toList();
        Standardizer standardizer = Standardizer.fit(
                channelCount,
                Stream.concat(
                        channels.stream(),
                        IntStream.range(channels.size(), sample.size()).mapToObj(computeChannels)));
        return sampleUnits(
                expansion, standardizer, /* mirrorAugmented= */ false, pooling, terms, unitsPerTerm, channels);
    }

    private RandomFeatureMap sampleUnits(
            @Nullable SignalExpansion expansion,
            Standardizer standardizer,
            boolean mirrorAugmented,
            TemporalPooling pooling,
            List<Term> terms,
            int unitsPerTerm,
            List<FeatureMatrix> inputs) {
        List<Integer> tapEndOffsets = new ArrayList<>();
        List<Integer> featureIndices = new ArrayList<>();
        List<Integer> tapLags = new ArrayList<>();
        float[] weights = new float
                [unitsPerTerm * terms.stream().mapToInt(Term::maxTapCount).sum()];
        FMatrixRMaj thresholds = new FMatrixRMaj(1, unitsPerTerm * terms.size());
        int frameCount = pooling.frameCount();
        for (Term term : terms) {
            for (int unit = 0; unit < unitsPerTerm; unit++) {
                FeatureMatrix clip = inputs.get(random.nextInt(inputs.size()));
                int frame = random.nextInt(frameCount);
                int maxLag = unit % 2 == 0 || mirrorAugmented ? 0 : (int) (MAX_LAG_FRACTION * frameCount);
                for (int remainingTaps = 1 + random.nextInt(term.maxTapCount); remainingTaps > 0; remainingTaps--) {
                    int feature = term.firstFeature + random.nextInt(term.featureCount);
                    int lag = random.nextInt(-maxLag, maxLag + 1);
                    float weight = (float) random.nextGaussian();
                    int row = Indices.computeBinCenter(
                            Math.clamp(frame + lag, 0, frameCount - 1), frameCount, clip.frameCount());
                    thresholds.data[tapEndOffsets.size()] += weight * standardizer.standardize(clip, row, feature);
                    weights[featureIndices.size()] = weight;
                    featureIndices.add(feature);
                    tapLags.add(lag);
                }
                tapEndOffsets.add(featureIndices.size());
            }
        }
        return new RandomFeatureMap(
                expansion,
                standardizer,
                mirrorAugmented,
                pooling,
                tapEndOffsets,
                featureIndices,
                tapLags,
                FMatrixRMaj.wrap(1, featureIndices.size(), weights),
                thresholds);
    }

    /** Leaves the grids unchanged, and standardises the landmarks equally for all cameras and their mirror images. */
    private static Standardizer createCameraStandardizer(
            List<VideoTerm> terms, List<Standardizer> standardizersByView) {
        int featureCount = VideoTerm.countFeatures(terms);
        Standardizer shared = Standardizer.createIdentity(featureCount);
        int[] mirror = VideoTerm.computeMirroredIndices(featureCount);
        IntStream.range(
                        featureCount - (terms.contains(VideoTerm.LANDMARKS) ? VideoTerm.LANDMARKS.featureCount() : 0),
                        featureCount)
                .forEach(feature -> {
                    DoubleSummaryStatistics means = new DoubleSummaryStatistics();
                    DoubleSummaryStatistics variances = new DoubleSummaryStatistics();
                    for (Standardizer standardizer : standardizersByView) {
                        for (int column :
                                new int[] {Math.min(feature, mirror[feature]), Math.max(feature, mirror[feature])}) {
                            float scale = standardizer.scale().get(column);
                            means.accept(standardizer.mean().get(column));
                            variances.accept(scale == 0 ? 0 : 1.0 / scale / scale);
                        }
                    }
                    double halfRange = (means.getMax() - means.getMin()) / 2;
                    double variance = variances.getAverage() + halfRange * halfRange;
                    shared.mean().set(feature, means.getAverage());
                    shared.scale().set(feature, variance > 0 ? (float) (1 / Math.sqrt(variance)) : 0);
                });
        return shared;
    }
}
