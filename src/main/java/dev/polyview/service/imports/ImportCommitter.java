package dev.polyview.service.imports;

import dev.polyview.engine.descriptor.FeatureSchema;
import dev.polyview.service.datasets.Dataset;
import dev.polyview.service.datasets.DatasetRepository;
import dev.polyview.service.datasets.DuplicateFinder;
import dev.polyview.service.datasets.LabelSpellings;
import dev.polyview.service.datasets.SequenceRepository;
import dev.polyview.service.datasets.StoredClip;
import dev.polyview.service.datasets.StoredSequence;
import dev.polyview.service.retention.ErasedActorService;
import dev.polyview.service.storage.BlobStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Adds staged sequences to a dataset atomically, with the dataset's row locked. */
@Service
class ImportCommitter {
    private final DatasetRepository datasets;
    private final SequenceRepository sequences;
    private final ErasedActorService erasedActors;
    private final DuplicateFinder duplicateFinder;
    private final BlobStore blobs;

    ImportCommitter(
            DatasetRepository datasets,
            SequenceRepository sequences,
            ErasedActorService erasedActors,
            DuplicateFinder duplicateFinder,
            BlobStore blobs) {
        this.datasets = datasets;
        this.sequences = sequences;
        this.erasedActors = erasedActors;
        this.duplicateFinder = duplicateFinder;
        this.blobs = blobs;
    }

    /** {@code datasetId} is null after a dry run for a dataset that does not exist. */
    record Outcome(@Nullable UUID datasetId, ImportReport report) {}

    /** If {@code datasetId} is null, the dataset is found by name, or is created in this transaction. */
    @Transactional(propagation = Propagation.MANDATORY)
    Outcome commit(@Nullable UUID datasetId, String name, StagedImport stagedImport, MergeOptions options) {
        if (datasetId != null) {
            Dataset dataset =
                    datasets.findLockedById(datasetId).orElseThrow(() -> DatasetRepository.createDeletedError(name));
            return new Outcome(datasetId, commit(dataset, stagedImport, options));
        }
        if (!options.dryRun()) {
            datasets.insertIfAbsent(name);
        }
        Optional<Dataset> dataset = datasets.findLockedByName(name);
        if (dataset.isEmpty() && !options.dryRun()) {
            throw DatasetRepository.createDeletedError(name);
        }
        return new Outcome(
                dataset.map(Dataset::id).orElse(null),
                commit(dataset.orElseGet(() -> new Dataset(name, /* keepOriginals= */ true)), stagedImport, options));
    }

    private ImportReport commit(Dataset dataset, StagedImport stagedImport, MergeOptions options) {
        List<StagedSequence> incoming = ErasedSequenceFilter.removeErased(
                stagedImport.sequences(),
                erasedActors.findErasedContent(dataset.name(), options.liftedErasureIds()),
                () -> sequences.findFileHashes(dataset.id()));
        List<StoredClip> clips =
                incoming.stream().flatMap(StagedSequence::streamClips).toList();
        // A single upload is compared only with the same files, so that its cost does not grow with the dataset.
        List<StoredSequence> stored =
                incoming.size() == 1 && stagedImport.splitRecordingNames().isEmpty()
                        ? sequences.findByFeatureHashes(
                                dataset.id(),
                                clips.stream().map(StoredClip::featuresHash).toList())
                        : sequences.findAtRevision(dataset.id(), dataset.revision());
        StaleSpans staleSpans = StaleSpans.find(stored, incoming, stagedImport.splitRecordingNames());
        List<StoredSequence> removed = options.replace() ? staleSpans.all() : List.of();
        ImportMerger merger = mergeSequences(dataset, incoming, removed, options);
        staleSpans.overlapping().forEach(merger::addOverlapConflict);
        if (!options.dryRun()) {
            merger.requireNoErrors(stagedImport.errors());
            erasedActors.liftErasures(options.liftedErasureIds());
            write(dataset, merger, removed, clips);
        }

        int erasedCount = stagedImport.sequences().size() - incoming.size();
        List<String> warnings = new ArrayList<>();
        if (erasedCount > 0) {
            warnings.add(
                    "%d sequences are not imported, because their actor has been erased from this dataset. An admin can restore the actor with restoreActors."
                            .formatted(erasedCount));
        }
        warnings.addAll(merger.getWarnings());
        warnings.addAll(stagedImport.warnings());
        warnings.addAll(findDuplicateWarnings(dataset, stored, removed, merger));
        return new ImportReport(
                dataset.name(),
                dataset.revision(),
                merger.getAddedCount(),
                merger.getSequencesToWrite().size() - merger.getAddedCount(),
                incoming.size() - merger.getSequencesToWrite().size(),
                removed.size(),
                erasedCount,
                countMissingCells(clips),
                warnings.stream().limit(ImportReport.MAX_MESSAGES).toList(),
                options.dryRun(),
                merger.collectErrors(stagedImport.errors()).stream()
                        .limit(ImportReport.MAX_MESSAGES)
                        .toList(),
                merger.getPlannedSequences().stream()
                        .limit(options.dryRun() ? ImportReport.MAX_SEQUENCES : 0)
                        .toList(),
                stagedImport.unusedFiles().stream()
                        .limit(ImportReport.MAX_MESSAGES)
                        .toList());
    }

    private ImportMerger mergeSequences(
            Dataset dataset, List<StagedSequence> incoming, List<StoredSequence> removed, MergeOptions options) {
        List<String> names = incoming.stream().map(StagedSequence::name).toList();
        Map<String, StoredSequence> existing = sequences.findByNames(dataset.id(), names).stream()
                .collect(Collectors.toMap(StoredSequence::name, Function.identity()));
        SortedMap<String, FeatureSchema> views = dataset.views();
        SequenceRepository.DatasetSummary summary = sequences.summarize(dataset.id(), List.of());
        List<String> remainingLabels = summary.labels();
        if (options.replace()) {
            // The columns of a view and the spelling of a label may change if all their sequences are replaced.
            List<String> replacedNames = Stream.concat(
                            names.stream(), removed.stream().map(StoredSequence::name))
                    .toList();
            Set<String> remainingViews = new HashSet<>(sequences.findViewsExcluding(dataset.id(), replacedNames));
            incoming.forEach(sequence -> Optional.ofNullable(existing.get(sequence.name()))
                    .ifPresent(stored -> stored.views().keySet().stream()
                            .filter(view -> !sequence.views().containsKey(view))
                            .forEach(remainingViews::add)));
            views.keySet().retainAll(remainingViews);
            Set<String> incomingLabels =
                    incoming.stream().map(StagedSequence::label).collect(Collectors.toSet());
            remainingLabels = Stream.concat(
                            sequences.summarize(dataset.id(), replacedNames).labels().stream(),
                            summary.labels().stream()
                                    .filter(label -> options.similarLabels() != LabelSpellings.Policy.MERGE
                                            && incomingLabels.contains(label)))
                    .toList();
        }
        ImportMerger merger = new ImportMerger(
                views,
                summary.actors(),
                new LabelSpellings(remainingLabels, options.similarLabels()),
                options.replace());
        incoming.forEach(sequence -> merger.merge(sequence, existing.get(sequence.name())));
        return merger;
    }

    private void write(Dataset dataset, ImportMerger merger, List<StoredSequence> removed, List<StoredClip> clips) {
        if (merger.getSequencesToWrite().isEmpty() && removed.isEmpty()) {
            return;
        }
        dataset.incrementRevision(merger.getViewSchemas());
        if (!removed.isEmpty()) {
            sequences.markRemoved(dataset.id(), dataset.revision(), removed);
        }
        sequences.upsert(dataset.id(), dataset.revision(), merger.getSequencesToWrite());
        blobs.adoptStaged(
                dataset.id(),
                clips.stream()
                        .flatMap(clip -> clip.listBlobHashes(dataset.keepOriginals()))
                        .distinct()
                        .toList());
    }

    private List<String> findDuplicateWarnings(
            Dataset dataset, List<StoredSequence> stored, List<StoredSequence> removed, ImportMerger merger) {
        SortedMap<String, StoredSequence> byName = new TreeMap<>();
        Stream.concat(stored.stream(), merger.getSequencesToWrite().stream())
                .forEach(sequence -> byName.put(sequence.name(), sequence));
        removed.forEach(sequence -> byName.remove(sequence.name()));
        if (byName.values().stream().map(StoredSequence::actor).distinct().count() < 2) {
            return List.of();
        }
        Set<String> importedNames = merger.getPlannedSequences().stream()
                .map(ImportReport.PlannedSequence::name)
                .collect(Collectors.toSet());
        return duplicateFinder
                .findDuplicates(dataset, merger.getViewSchemas(), byName.values())
                .createWarnings(sequence -> importedNames.contains(sequence.name()));
    }

    /** Counts each file once, however many clips it has. */
    private static long countMissingCells(List<StoredClip> clips) {
        return clips.stream()
                .collect(Collectors.toMap(StoredClip::featuresHash, StoredClip::missingCells, (first, _) -> first))
                .values()
                .stream()
                .mapToLong(Integer::longValue)
                .sum();
    }
}
