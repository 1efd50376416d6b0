package dev.polyview.engine.ensemble;

import dev.polyview.engine.descriptor.SequenceDescriptors;
import dev.polyview.engine.descriptor.SequenceDescriptors.ViewDescriptors;
import dev.polyview.engine.fusion.ActorPartition;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/**
 * The labelled training sequences of a {@link ViewEnsemble}.
 *
 * @param actorPartitions the sequences, grouped by actor
 * @param labels the label index of each sequence, in the order of {@code actorPartitions}
 */
public record EnsembleTrainingData(List<ActorPartition> actorPartitions, List<Integer> labels, int labelCount) {
    /** The number of cross-validation groups if there is only one actor. Otherwise each actor is a group. */
    private static final int SINGLE_ACTOR_GROUP_COUNT = 5;

    /** One view of one training sequence. Examples with the same {@code group} are held out together. */
    record ViewExample(int sequenceIndex, int viewIndex, int label, int group, ViewDescriptors clip) {
        /** Returns the one-hot label of each example. */
        static FMatrixRMaj createTargets(List<ViewExample> examples, int labelCount) {
            FMatrixRMaj targets = new FMatrixRMaj(examples.size(), labelCount);
            for (int row = 0; row < examples.size(); row++) {
                targets.set(row, examples.get(row).label, 1);
            }
            return targets;
        }
    }

    /** Returns the cross-validation group of each sequence. */
    int[] computeGroups() {
        if (actorPartitions.size() > 1) {
            return IntStream.range(0, actorPartitions.size())
                    .flatMap(actorIndex ->
                            actorPartitions.get(actorIndex).sequences().stream().mapToInt(_ -> actorIndex))
                    .toArray();
        }
        int[] countsByLabel = new int[labelCount];
        int[] groups = new int[labels.size()];
        for (int sequenceIndex = 0; sequenceIndex < groups.length; sequenceIndex++) {
            int label = labels.get(sequenceIndex);
            groups[sequenceIndex] = (label + countsByLabel[label]++) % SINGLE_ACTOR_GROUP_COUNT;
        }
        return groups;
    }

    List<ViewExample> getExamples(int viewIndex) {
        List<ViewExample> examples = new ArrayList<>();
        int[] groups = computeGroups();
        int sequenceIndex = 0;
        for (ActorPartition partition : actorPartitions) {
            for (SequenceDescriptors descriptors : partition.sequences()) {
                ViewDescriptors clip = descriptors.descriptorsByView().get(viewIndex);
                if (clip != null) {
                    examples.add(new ViewExample(
                            sequenceIndex, viewIndex, labels.get(sequenceIndex), groups[sequenceIndex], clip));
                }
                sequenceIndex++;
            }
        }
        return examples;
    }
}
