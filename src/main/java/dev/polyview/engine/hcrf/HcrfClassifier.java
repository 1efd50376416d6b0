package dev.polyview.engine.hcrf;

import java.util.ArrayList;
import java.util.List;
import org.ejml.data.FMatrixRMaj;

/** Inference with a trained {@link Hcrf}. Instances are thread-safe. */
public final class HcrfClassifier {
    private final Hcrf model;
    private final Potentials potentials;

    public HcrfClassifier(Hcrf model) {
        this.model = model;
        WeightLayout layout = WeightLayout.of(model);
        potentials = new Potentials(layout, model.inverseTemperature());
        potentials.setWeights(layout.pack(model));
    }

    /** Returns the label probabilities of each sequence. A sequence has one row for each frame. */
    public List<double[]> predictProbabilities(List<FMatrixRMaj> sequences) {
        ForwardBackward forwardBackward = new ForwardBackward(potentials);
        List<double[]> probabilities = new ArrayList<>();
        for (int startIndex = 0; startIndex < sequences.size(); startIndex += ForwardBackward.BATCH_SIZE) {
            int endIndex = Math.min(sequences.size(), startIndex + ForwardBackward.BATCH_SIZE);
            probabilities.addAll(
                    List.of(forwardBackward.computeProbabilities(sequences.subList(startIndex, endIndex))));
        }
        return probabilities;
    }

    /** Returns the hidden state index of each frame on the most probable path, given the label. */
    public int[] decodeStatePath(FMatrixRMaj frames, int labelIndex) {
        return Viterbi.decodePath(model, frames, labelIndex);
    }
}
