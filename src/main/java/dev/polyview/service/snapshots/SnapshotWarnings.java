package dev.polyview.service.snapshots;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.DescriptorType;
import dev.polyview.engine.descriptor.FrameFeatures;
import dev.polyview.engine.descriptor.PersonPresence;
import dev.polyview.engine.recognition.Recipe;
import dev.polyview.engine.recognition.TrainingSet;
import dev.polyview.service.datasets.Duplicates;
import dev.polyview.service.datasets.StoredSequence;
import dev.polyview.service.naming.NameRules;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The reasons why results on a snapshot may be misleading, and the data that a job leaves out. */
final class SnapshotWarnings {
    private SnapshotWarnings() {}

    /** {@code selected} and {@code loaded} are the same sequences. */
    static List<String> create(
            List<StoredSequence> selected, TrainingSet loaded, Duplicates duplicates, Recipe recipe) {
        List<String> warnings = new ArrayList<>(duplicates.createWarnings(_ -> true));
        NameRules.groupSimilarLabels(loaded.labels())
                .forEach(labels -> warnings.add(
                        "The labels %s differ only in case or spacing, but are separate labels.".formatted(labels)));
        long emptySequenceCount =
                selected.stream().filter(sequence -> sequence.views().isEmpty()).count();
        if (emptySequenceCount > 0) {
            warnings.add("%d sequences have none of the views %s, and are skipped."
                    .formatted(emptySequenceCount, recipe.descriptors().keySet()));
        }
        recipe.descriptors().forEach((view, descriptor) -> {
            if (descriptor == DescriptorType.RADIAL
                    && !recipe.maskedViews().contains(view)
                    && selected.stream().anyMatch(sequence -> sequence.hasMaskFor(view))) {
                warnings.add(
                        "The masks of view '%s' are ignored, because some of its clips have none.".formatted(view));
            }
            List<Clip> clips = loaded.sequences().stream()
                    .flatMap(sequence -> Stream.ofNullable(sequence.clips().get(view)))
                    .toList();
            long emptyClipCount = clips.stream()
                    .filter(clip -> clip.findPerson() == PersonPresence.NOT_FOUND)
                    .count();
            if (emptyClipCount > 0) {
                warnings.add("No person was found in %d of the %d clips of view '%s'."
                        .formatted(emptyClipCount, clips.size(), view));
            }
            clips.stream()
                    .flatMap(clip -> clip.features().labelColumnNames().stream())
                    .distinct()
                    .forEach(column -> warnings.add(FrameFeatures.describeLabelColumn(view, column)));
        });
        return warnings;
    }
}
