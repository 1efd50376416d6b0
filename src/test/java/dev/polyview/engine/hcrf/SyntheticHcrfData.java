package dev.polyview.engine.hcrf;

import static dev.polyview.testsupport.MatrixFixtures.sampleGaussian;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/**
 * Generates labelled sequences. In the informative features, a sequence passes through three mean vectors (poses)
 * specific to its label, with Gaussian noise added. The remaining features contain only noise.
 */
final class SyntheticHcrfData {
    static final int LABEL_COUNT = 4;
    static final int INFORMATIVE_FEATURE_COUNT = 6;
    private static final int POSES_PER_LABEL = 3;

    private final Random random = new Random(1);
    private final FMatrixRMaj poses =
            sampleGaussian(LABEL_COUNT * POSES_PER_LABEL, INFORMATIVE_FEATURE_COUNT, 1, random);
    private final int noiseFeatureCount;

    SyntheticHcrfData(int noiseFeatureCount) {
        this.noiseFeatureCount = noiseFeatureCount;
    }

    List<HcrfExample> generateExamples(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> generateExample(i % LABEL_COUNT))
                .toList();
    }

    static double computeAccuracy(Hcrf model, List<HcrfExample> examples) {
        List<double[]> probabilities = new HcrfClassifier(model)
                .predictProbabilities(examples.stream().map(HcrfExample::frames).toList());
        return IntStream.range(0, examples.size())
                .map(i -> isUniqueMaximum(probabilities.get(i), examples.get(i).labelIndex()) ? 1 : 0)
                .average()
                .orElseThrow();
    }

    private static boolean isUniqueMaximum(double[] values, int index) {
        return Arrays.stream(values).filter(value -> value >= values[index]).count() == 1;
    }

    private HcrfExample generateExample(int label) {
        FMatrixRMaj frames =
                sampleGaussian(15 + random.nextInt(15), INFORMATIVE_FEATURE_COUNT + noiseFeatureCount, 1, random);
        for (int frame = 0; frame < frames.numRows; frame++) {
            int pose = label * POSES_PER_LABEL + frame * POSES_PER_LABEL / frames.numRows;
            for (int feature = 0; feature < INFORMATIVE_FEATURE_COUNT; feature++) {
                frames.add(frame, feature, poses.get(pose, feature));
            }
        }
        return new HcrfExample(frames, label);
    }
}
