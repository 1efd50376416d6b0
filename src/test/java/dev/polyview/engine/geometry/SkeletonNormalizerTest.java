package dev.polyview.engine.geometry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.DescriptorType;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceDescriptors;
import dev.polyview.engine.descriptor.SequenceResampler;
import dev.polyview.testsupport.MatrixFixtures;
import dev.polyview.testsupport.SyntheticSensorData;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SkeletonNormalizerTest {
    private static final List<AxisGroup> POINTS = List.of(
            new AxisGroup(AxisGroup.Kind.POINT, List.of(0, 1)), new AxisGroup(AxisGroup.Kind.POINT, List.of(2, 3)));

    private final DMatrixRMaj origin = new DMatrixRMaj(1, 5);

    @Test
    void centersAndScalesOnlyThePoints() {
        FMatrixRMaj offsets = new FMatrixRMaj(new float[][] {{8, 5, 12, 5, 7}, {12, 3, 12, 7, 9}});

        SkeletonNormalizer.normalize(POINTS, offsets, origin);

        assertThat(offsets.data)
                .containsExactly(new float[] {-1.5f, 0, 0.5f, 0, 7, 0.5f, -1, 0.5f, 1, 9}, within(1e-6f));
    }

    @ParameterizedTest
    @CsvSource({"1, 1e7", "1000, -700", "1e-3, 0"})
    void resultIsInvariantToTranslationAndScale(float scale, double translation) {
        FMatrixRMaj expected = MatrixFixtures.sampleGaussian(20, 4, 1, new Random(1));
        FMatrixRMaj offsets = expected.copy();
        CommonOps_FDRM.scale(scale, offsets);

        SkeletonNormalizer.normalize(POINTS, expected, new DMatrixRMaj(1, 4));
        SkeletonNormalizer.normalize(
                POINTS, offsets, new DMatrixRMaj(new double[][] {{translation, -translation, translation, -translation}
                }));

        assertThat(offsets.data).containsExactly(expected.data, within(1e-5f));
    }

    @Test
    void computingDescriptorsDoesNotModifyTheClip() {
        Clip clip = SyntheticSensorData.toClip(new double[][] {{8, 5, 12, 5}, {0, 0, 12, 7}, {9, 4, 13, 6}});
        InputSchema.View view = new InputSchema.View(
                "skeleton", clip.features().featureSchema(), List.of(), DescriptorType.AS_GIVEN, false, 25, POINTS);
        SequenceResampler resampler =
                new SequenceResampler(new InputSchema(List.of(view), 25), Map.of("skeleton", clip));

        SequenceDescriptors first = resampler.computeDescriptors();
        float[] expected =
                first.descriptorsByView().get(0).features().offsets().data.clone();

        assertThat(resampler
                        .computeDescriptors()
                        .descriptorsByView()
                        .get(0)
                        .features()
                        .offsets()
                        .data)
                .containsExactly(expected);
    }

    @Test
    void dropoutsRepeatTheNearestEarlierPosition() {
        FMatrixRMaj offsets =
                new FMatrixRMaj(new float[][] {{0, 0, 4, 1, 0}, {1, 2, 4, 1, 0}, {0, 0, 5, 1, 0}, {2, 2, 5, 1, 0}});
        FMatrixRMaj expected =
                new FMatrixRMaj(new float[][] {{1, 2, 4, 1, 0}, {1, 2, 4, 1, 0}, {1, 2, 5, 1, 0}, {2, 2, 5, 1, 0}});

        SkeletonNormalizer.normalize(POINTS, offsets, origin);
        SkeletonNormalizer.normalize(POINTS, expected, origin);

        assertThat(offsets.data).containsExactly(expected.data);
    }

    @Test
    void pointThatIsNeverTrackedIsMissing() {
        SkeletonNormalizer.normalize(POINTS, new FMatrixRMaj(new float[][] {{0, 0, 4, 1, 0}, {0, 0, 5, 1, 0}}), origin);

        assertThat(origin.data).containsExactly(Double.NaN, Double.NaN, 0, 0, 0);
    }
}
