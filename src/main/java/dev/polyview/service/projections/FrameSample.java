package dev.polyview.service.projections;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.math.Indices;
import dev.polyview.engine.recognition.Projection;
import dev.polyview.engine.recognition.Sequence;
import dev.polyview.engine.recognition.TrainingSet;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

@Schema(description = "The first three fused components of some training frames, for a scatter plot")
record FrameSample(List<SampledFrame> frames) {
    private static final int MAX_FRAMES = 3000;
    private static final int MAX_SEQUENCES = 500;
    private static final int COMPONENT_COUNT = 3;

    record SampledFrame(
            String sequence,
            String actor,
            String label,

            @Schema(description = "The 0-based index among the sequence's fused frames")
            int frame,

            @Schema(example = "[1.2, -0.4, 0.1]") List<Float> components) {}

    /** Takes evenly spaced frames of randomly chosen sequences. */
    static FrameSample of(Projection projection, TrainingSet trainingSet, TaskContext context) {
        List<Sequence> sequences = new ArrayList<>(trainingSet.sequences());
        Collections.shuffle(sequences, new Random(projection.seed()));
        List<Sequence> sampled = sequences.stream()
                .limit(MAX_SEQUENCES)
                .sorted(Comparator.comparing(Sequence::name))
                .toList();
        List<FMatrixRMaj> fused = projection.fuse(context.map(sampled, projection::computeDescriptors), context);
        List<SampledFrame> frames = new ArrayList<>();
        for (int i = 0; i < sampled.size(); i++) {
            Sequence sequence = sampled.get(i);
            FMatrixRMaj values = fused.get(i);
            int sampleCount = Math.min(values.numRows, MAX_FRAMES / sampled.size());
            for (int k = 0; k < sampleCount; k++) {
                int frameIndex = Indices.computeBinCenter(k, sampleCount, values.numRows);
                frames.add(new SampledFrame(
                        sequence.name(),
                        sequence.actor(),
                        sequence.label(),
                        frameIndex,
                        IntStream.range(0, Math.min(COMPONENT_COUNT, values.numCols))
                                .mapToObj(component -> values.get(frameIndex, component))
                                .toList()));
            }
        }
        return new FrameSample(frames);
    }
}
