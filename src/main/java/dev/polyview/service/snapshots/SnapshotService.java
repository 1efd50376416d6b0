package dev.polyview.service.snapshots;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.descriptor.DescriptorType;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.recognition.Recipe;
import dev.polyview.engine.recognition.TrainingSet;
import dev.polyview.service.datasets.Dataset;
import dev.polyview.service.datasets.DatasetRepository;
import dev.polyview.service.datasets.NameResolver;
import dev.polyview.service.datasets.SequenceFilter;
import dev.polyview.service.datasets.SequenceRepository;
import dev.polyview.service.datasets.StoredSequence;
import dev.polyview.service.errors.NotFoundException;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.security.Caller;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Fixes the sequences that a job will use, at submission. */
@Service
public class SnapshotService {
    /**
     * A snapshot, with the metadata that is needed to validate a request before its job is queued.
     *
     * @param maskedViews the views in which every clip has a mask
     */
    public record SnapshotSummary(
            Snapshot snapshot,
            SortedMap<String, ViewKind> views,
            Set<String> maskedViews,
            boolean hasOriginals,
            TrainingSet sequencesWithoutClips) {
        /** Returns the dataset's spelling of each requested actor. */
        public List<String> resolveActors(String field, List<String> requestedActors) {
            return NameResolver.resolveNames(
                    field, requestedActors, sequencesWithoutClips.actors(), NameRules::normalizeName);
        }

        public void requireFeaturesFor(Recipe recipe) {
            recipe.descriptors().forEach((view, descriptor) -> {
                boolean masked = recipe.maskedViews().contains(view);
                if (views.getOrDefault(view, descriptor.viewKind()) != descriptor.viewKind()) {
                    throw new BadInputException(
                            "'%s' must be a %s view, but is a %s view", view, descriptor.viewKind(), views.get(view));
                }
                if (views.containsKey(view) && masked && !maskedViews.contains(view)) {
                    throw new BadInputException(
                            "view '%s' was trained with masks, but some of its clips in this dataset have none", view);
                }
                if (views.containsKey(view) && !masked && descriptor == DescriptorType.RADIAL && !hasOriginals) {
                    throw new BadInputException(
                            "the radial descriptor of view '%s' requires masks or original files, but the dataset stores neither",
                            view);
                }
            });
        }
    }

    private final DatasetRepository datasets;
    private final SequenceRepository sequences;

    SnapshotService(DatasetRepository datasets, SequenceRepository sequences) {
        this.datasets = datasets;
        this.sequences = sequences;
    }

    /** An unknown actor or label is rejected, because a misspelt excluded actor would remain in the training set. */
    public SnapshotSummary createSnapshot(
            Caller caller, String name, @Nullable SequenceFilter select, @Nullable List<String> excludeActors) {
        caller.requireDatasetAccess(name);
        // The shared lock lasts until the job is queued, so that a concurrent purge sees the job.
        Dataset dataset = datasets.findSharedByName(NameRules.validateName("dataset", name))
                .orElseThrow(() -> new NotFoundException("dataset", name));
        List<StoredSequence> allSequences = sequences.findAtRevision(dataset.id(), dataset.revision());
        if (allSequences.isEmpty()) {
            throw new BadInputException("the dataset '%s' has no sequences", name);
        }
        List<String> actors = NameResolver.listDistinct(allSequences, StoredSequence::actor);
        SequenceFilter filter = (select == null ? SequenceFilter.ALL : select).resolveNames(allSequences);
        List<String> excluded = excludeActors == null
                ? List.of()
                : NameResolver.resolveNames("excludeActors", excludeActors, actors, NameRules::normalizeName);
        Snapshot snapshot = new Snapshot(dataset.id(), dataset.name(), dataset.revision(), filter, excluded);

        List<StoredSequence> selected =
                allSequences.stream().filter(snapshot::includes).toList();
        if (selected.isEmpty()) {
            throw new BadInputException("select and excludeActors match no sequence of dataset '%s'", name);
        }
        Set<String> usedViews = selected.stream()
                .flatMap(sequence -> sequence.views().keySet().stream())
                .collect(Collectors.toSet());
        SortedMap<String, ViewKind> views = new TreeMap<>();
        dataset.views().forEach((view, columns) -> views.put(view, columns.kind()));
        views.keySet().retainAll(usedViews);
        Set<String> maskedViews = usedViews.stream()
                .filter(view -> selected.stream()
                        .allMatch(sequence -> !sequence.views().containsKey(view) || sequence.hasMaskFor(view)))
                .collect(Collectors.toSet());
        return new SnapshotSummary(
                snapshot,
                views,
                maskedViews,
                dataset.keepOriginals(),
                new TrainingSet(selected.stream()
                        .map(sequence -> sequence.toSequence(Map.of(), sequence.name()))
                        .toList()));
    }
}
