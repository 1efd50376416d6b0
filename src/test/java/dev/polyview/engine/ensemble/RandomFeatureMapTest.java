package dev.polyview.engine.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.DescriptorType;
import dev.polyview.engine.descriptor.FeatureMatrix;
import dev.polyview.engine.descriptor.FeatureSchema;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.PersonPresence;
import dev.polyview.engine.descriptor.SequenceDescriptors.ViewDescriptors;
import dev.polyview.engine.descriptor.VideoTerm;
import dev.polyview.engine.ensemble.TemporalPooling.Method;
import dev.polyview.engine.fusion.Standardizer;
import dev.polyview.engine.geometry.AxisGroup;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.testsupport.MatrixFixtures;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.ejml.dense.row.MatrixFeatures_FDRM;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RandomFeatureMapTest {
    private static final int WIDTH = 384;
    private static final int UNIT_COUNT = 20;
    private static final int COLUMN_COUNT = 5;
    private static final TaskContext CONTEXT = TaskContext.of(new ParallelExecutor(2));

    private final Random random = new Random(1);

    @Test
    void videoFeaturesMatchScalarImplementation() {
        List<ViewDescriptors> clips = sampleClips(WIDTH);
        RandomFeatureMap featureMap = new RandomFeatureSampler(clips, random)
                .sampleForCameras(List.of(VideoTerm.BOX), List.of(Standardizer.createIdentity(WIDTH)), UNIT_COUNT);
        FMatrixRMaj features = featureMap.transform(clips, List.of(), CONTEXT);

        int[] mirror = VideoTerm.computeMirroredIndices(WIDTH);
        for (int clip = 0; clip < clips.size(); clip++) {
            for (int output = 0; output < featureMap.outputLength(); output++) {
                FeatureMatrix frames = clips.get(clip).features();
                double original = computePooledActivation(featureMap, frames, output, IntUnaryOperator.identity());
                double mirrored = computePooledActivation(featureMap, frames, output, feature -> mirror[feature]);
                assertThat(Math.pow(features.get(clip, output), 2)).isCloseTo(original, within(1e-3));
                assertThat(Math.pow(features.get(clip, featureMap.outputLength() + output), 2))
                        .isCloseTo(original + mirrored, within(1e-3));
            }
        }
    }

    @Test
    void tableFeaturesMatchScalarImplementation() {
        List<ViewDescriptors> clips = sampleClips(COLUMN_COUNT);
        RandomFeatureMap featureMap = sampleTableMap(clips, DescriptorType.AS_GIVEN, List.of());
        FMatrixRMaj features = featureMap.transform(clips, List.of(), CONTEXT);

        assertThat(featureMap.pooling().methods()).containsExactlyInAnyOrder(Method.values());
        assertThat(featureMap.tapLags()).contains(-1, 0, 1);
        for (int clip = 0; clip < clips.size(); clip++) {
            for (int output = 0; output < featureMap.outputLength(); output++) {
                assertThat(Math.pow(features.get(clip, output), 2))
                        .isCloseTo(
                                computePooledActivation(
                                        featureMap, clips.get(clip).features(), output, IntUnaryOperator.identity()),
                                within(2e-3));
            }
        }
    }

    @Test
    void onlyMotionPoolingIgnoresAPause() {
        assertThat(computePauseEffect(Method.MOTION_THIRDS)).isLessThan(0.03);
        assertThat(computePauseEffect(Method.MOTION_HALVES)).isLessThan(0.03);
        assertThat(computePauseEffect(Method.THIRDS)).isGreaterThan(0.2);
        assertThat(computePauseEffect(Method.HALVES)).isGreaterThan(0.2);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, COLUMN_COUNT - 1})
    void missingColumnGivesFiniteFeatures(int missingColumn) {
        List<ViewDescriptors> clips = sampleClips(COLUMN_COUNT).stream()
                .map(clip -> new ViewDescriptors(0, clip.features(), clip.features(), PersonPresence.NOT_SEARCHED))
                .toList();
        RandomFeatureMap featureMap = sampleTableMap(
                clips, DescriptorType.MULTI_SCALE, List.of(new AxisGroup(AxisGroup.Kind.VECTOR, List.of(0, 1, 2))));
        clips.forEach(clip -> clip.signals().origin().set(missingColumn, Double.NaN));

        FMatrixRMaj features = featureMap.transform(clips, List.of(), CONTEXT);

        assertThat(MatrixFeatures_FDRM.hasUncountable(features)).isFalse();
        assertThat(CommonOps_FDRM.elementMax(features)).isPositive();
    }

    /** Returns the relative change of the features if a circular motion pauses for half of its duration. */
    private static double computePauseEffect(Method method) {
        RandomFeatureMap featureMap = new RandomFeatureMap(
                null,
                Standardizer.createIdentity(2),
                false,
                new TemporalPooling(128, List.of(method), 2),
                List.of(1, 2, 3, 4),
                List.of(0, 0, 1, 1),
                List.of(0, 0, 0, 0),
                new FMatrixRMaj(new float[][] {{1, -1, 1, -1}}),
                new FMatrixRMaj(1, 4));
        SimpleMatrix features = MatrixFixtures.toSimpleMatrix(
                featureMap.transform(List.of(createCircle(0), createCircle(100)), List.of(), CONTEXT));
        return features.getRow(0).minus(features.getRow(1)).normF()
                / features.getRow(0).normF();
    }

    private static ViewDescriptors createCircle(int pauseFrameCount) {
        FMatrixRMaj frames = new FMatrixRMaj(200 + pauseFrameCount, 2);
        for (int frame = 0; frame < frames.numRows; frame++) {
            double angle = 2 * Math.PI * (frame - Math.clamp(frame - 30, 0, pauseFrameCount)) / 200;
            frames.set(frame, 0, (float) Math.cos(angle));
            frames.set(frame, 1, (float) Math.sin(angle));
        }
        return new ViewDescriptors(0, FeatureMatrix.ofValues(frames));
    }

    private RandomFeatureMap sampleTableMap(
            List<ViewDescriptors> clips, DescriptorType descriptorType, List<AxisGroup> axisGroups) {
        InputSchema.View view = new InputSchema.View(
                "a",
                new FeatureSchema(ViewKind.TABLE, COLUMN_COUNT, List.of()),
                List.of(),
                descriptorType,
                false,
                25,
                axisGroups);
        return new RandomFeatureSampler(clips, random)
                .sampleForTable(
                        new InputSchema(List.of(view), 25),
                        view,
                        TableTerm.selectTerms(view, clips.size()),
                        Standardizer.createIdentity(COLUMN_COUNT),
                        UNIT_COUNT);
    }

    private List<ViewDescriptors> sampleClips(int width) {
        return random.ints(35, 1, 150)
                .mapToObj(frameCount -> new ViewDescriptors(
                        0, FeatureMatrix.ofValues(MatrixFixtures.sampleGaussian(frameCount, width, 1, random))))
                .toList();
    }

    private static double computePooledActivation(
            RandomFeatureMap featureMap, FeatureMatrix clip, int output, IntUnaryOperator mapFeature) {
        int unit = output / 3;
        int window = output % 3;
        int frameCount = featureMap.pooling().frameCount();
        List<Method> methods = featureMap.pooling().methods();
        Method method =
                methods.get(unit * methods.size() / featureMap.tapEndOffsets().size());
        int windowCount = method.name().endsWith("THIRDS") ? 3 : 2;
        double[] steps = IntStream.range(0, frameCount)
                .mapToDouble(frame -> !method.name().startsWith("MOTION")
                        ? 1
                        : 1e-6
                                + Math.sqrt(IntStream.range(0, clip.featureCount())
                                        .mapToDouble(feature -> Math.pow(
                                                getValue(clip, frameCount, frame, feature)
                                                        - getValue(clip, frameCount, frame - 1, feature),
                                                2))
                                        .sum()))
                .toArray();
        double total = Arrays.stream(steps).sum();
        double sum = 0;
        double maximum = 0;
        for (int frame = 0; frame < frameCount; frame++) {
            double activation = -featureMap.thresholds().get(unit);
            for (int tap = unit == 0 ? 0 : featureMap.tapEndOffsets().get(unit - 1);
                    tap < featureMap.tapEndOffsets().get(unit);
                    tap++) {
                activation += featureMap.weights().get(tap)
                        * getValue(
                                clip,
                                frameCount,
                                frame + featureMap.tapLags().get(tap),
                                mapFeature.applyAsInt(
                                        featureMap.featureIndices().get(tap)));
            }
            double progress = (Arrays.stream(steps, 0, frame).sum() + steps[frame] / 2) / total;
            double distance = Math.abs(Math.clamp(progress * windowCount, 0.5, windowCount - 0.5) - (window + 0.5));
            sum += Math.max(0, activation) * Math.max(0, 1 - distance) * steps[frame] / total;
            maximum = Math.max(maximum, activation);
        }
        return frameCount * (window < windowCount ? sum * windowCount / 3 : 0.1 * maximum);
    }

    private static double getValue(FeatureMatrix clip, int frameCount, int frame, int feature) {
        return clip.offsets()
                .get((int) ((Math.clamp(frame, 0, frameCount - 1) + 0.5) / frameCount * clip.frameCount()), feature);
    }
}
