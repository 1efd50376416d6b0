package dev.polyview.engine.fusion;

import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.DescriptorType;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceResampler;
import dev.polyview.testsupport.MatrixFixtures;
import dev.polyview.testsupport.SyntheticSensorData;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;

/** A fusion fitted on matrices with a row for each frame, split into three partitions of unequal size. */
record FusionFixture(InputSchema layout, Fusion fusion) {
    static final TaskContext CONTEXT = TaskContext.of(new ParallelExecutor(2));

    static FusionFixture of(FusionSettings settings, SimpleMatrix... views) {
        SortedMap<String, DescriptorType> descriptors = new TreeMap<>();
        toClips(views).keySet().forEach(view -> descriptors.put(view, DescriptorType.AS_GIVEN));
        InputSchema schema =
                InputSchema.fit(List.of(toClips(views)), descriptors, Map.of(), /* hasViewClassifiers= */ false);
        int frameCount = views[0].getNumRows();
        int[] boundaries = {0, frameCount / 5, frameCount / 2, frameCount};
        List<ActorPartition> partitions = IntStream.range(0, 3)
                .mapToObj(group -> Arrays.stream(views)
                        .map(view -> view.rows(boundaries[group], boundaries[group + 1]))
                        .toArray(SimpleMatrix[]::new))
                .map(part -> new ActorPartition(
                        schema, List.of(new SequenceResampler(schema, toClips(part)).computeDescriptors())))
                .toList();
        return new FusionFixture(schema, Fusion.fit(schema, partitions, settings, 1, CONTEXT));
    }

    SimpleMatrix project(SimpleMatrix... views) {
        return MatrixFixtures.toSimpleMatrix(fusion.project(
                        List.of(new SequenceResampler(layout, toClips(views)).computeDescriptors()), CONTEXT)
                .getFirst());
    }

    SimpleMatrix eigenvalues() {
        return MatrixFixtures.toSimpleMatrix(fusion.eigenvalues());
    }

    static SimpleMatrix center(SimpleMatrix x) {
        SimpleMatrix ones = SimpleMatrix.ones(x.getNumRows(), 1);
        return x.minus(ones.mult(ones.transpose().mult(x)).divide(x.getNumRows()));
    }

    static SimpleMatrix standardize(SimpleMatrix x) {
        SimpleMatrix result = center(x);
        for (int column = 0; column < x.getNumCols(); column++) {
            SimpleMatrix values = result.getColumn(column);
            result.setColumn(column, values.scale(Math.sqrt(x.getNumRows()) / values.normF()));
        }
        return result;
    }

    static SimpleMatrix computeCovariance(SimpleMatrix x) {
        return center(x).transpose().mult(center(x)).divide(x.getNumRows());
    }

    /** Returns the eigenvalues of a possibly asymmetric matrix as a descending row. */
    static SimpleMatrix computeDescendingEigenvalues(SimpleMatrix matrix, int count) {
        double[] values = matrix.eig().getEigenvalues().stream()
                .mapToDouble(value -> -value.real)
                .sorted()
                .limit(count)
                .toArray();
        return new SimpleMatrix(values).negative().transpose();
    }

    private static Map<String, Clip> toClips(SimpleMatrix... views) {
        return IntStream.range(0, views.length)
                .boxed()
                .collect(Collectors.toMap(
                        view -> "view-" + view, view -> SyntheticSensorData.toClip(views[view].toArray2())));
    }
}
