package dev.polyview.engine.validation;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.FrameFeatures;
import dev.polyview.engine.recognition.Sequence;
import dev.polyview.engine.recognition.TrainingSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The training and test sequences of one fold. */
record TrainTestSplit(String name, TrainingSet trainingSet, List<Sequence> testSequences, List<String> warnings) {
    TrainTestSplit(String name, TrainingSet trainingSet, List<Sequence> testSequences) {
        this(name, trainingSet, testSequences, List.of());
    }

    /** Returns the split that tests on {@code testActors} and trains on all other actors. */
    static TrainTestSplit of(TrainingSet dataset, List<String> testActors) {
        return new TrainTestSplit(
                String.join(", ", testActors),
                dataset.filter(sequence -> !testActors.contains(sequence.actor())),
                dataset.filter(sequence -> testActors.contains(sequence.actor()))
                        .sequences());
    }

    /** Returns this split without the training sequences that are copies of a test sequence. */
    TrainTestSplit withoutTestCopies() {
        Set<String> testGroups =
                testSequences.stream().map(Sequence::duplicateGroup).collect(Collectors.toSet());
        TrainingSet remaining = trainingSet.filter(sequence -> !testGroups.contains(sequence.duplicateGroup()));
        if (remaining.sequences().isEmpty()) {
            throw new BadInputException(
                    "fold '%s' has no training data, because all other sequences are copies of its test recordings; the dataset's health report lists them",
                    name);
        }
        return new TrainTestSplit(name, remaining, testSequences);
    }

    /**
     * Returns this split without the training sequences that share a file with a held-out sequence of {@code dataset}.
     * A model learns timelines from the frames around each span too, and those could be test frames.
     */
    TrainTestSplit withoutSharedRecordings(TrainingSet dataset) {
        Set<String> trainingNames =
                trainingSet.sequences().stream().map(Sequence::name).collect(Collectors.toSet());
        Set<FrameFeatures> heldOutFiles = dataset.sequences().stream()
                .filter(sequence -> !trainingNames.contains(sequence.name()))
                .flatMap(sequence -> sequence.clips().values().stream())
                .map(Clip::features)
                .collect(Collectors.toSet());
        // A whole file has no frames around it. If it is also held out, it is constant, or was removed as a copy.
        TrainingSet remaining = trainingSet.filter(sequence -> sequence.clips().values().stream()
                .allMatch(clip -> clip.isWholeRecording() || !heldOutFiles.contains(clip.features())));
        int removedCount = trainingNames.size() - remaining.sequences().size();
        if (removedCount == 0) {
            return this;
        }
        if (remaining.withClips().labels().size() < 2) {
            throw new BadInputException(
                    "fold '%s' has fewer than two labels to train on, because %d of its %d training sequences share a file with a held-out sequence;"
                            + " task timeline needs a protocol that keeps the sequences of each file together, or a file for each actor",
                    name, removedCount, trainingNames.size());
        }
        return new TrainTestSplit(
                name,
                remaining,
                testSequences,
                List.of("Fold '%s' did not train on %d sequences, because they share a file with a held-out sequence."
                        .formatted(name, removedCount)));
    }
}
