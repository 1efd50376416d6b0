package dev.polyview.service.datasets;

import dev.polyview.engine.descriptor.FeatureSchema;
import dev.polyview.service.errors.ConflictException;
import dev.polyview.service.errors.NotFoundException;
import dev.polyview.service.jobs.JobQueue;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.recordings.FeatureStore;
import dev.polyview.service.security.Caller;
import dev.polyview.service.storage.BlobStore;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Soft-deletes sequences, and purges them and their blobs once no job can read them. */
@Service
public class SequenceDeletionService {
    /**
     * The data that an erasure deleted.
     *
     * @param nameFingerprint the {@link Lineage} fingerprint of the actor's name
     * @param recordingHashes the hashes of the actor's frame features
     */
    public record ErasedData(
            int sequenceCount,
            List<String> sequenceNames,
            String nameFingerprint,
            List<String> recordingHashes,
            List<String> fileHashes) {}

    private final DatasetRepository datasets;
    private final SequenceRepository sequences;
    private final EditRepository edits;
    private final FeatureStore featureStore;
    private final BlobStore blobs;
    private final JobQueue jobQueue;

    SequenceDeletionService(
            DatasetRepository datasets,
            SequenceRepository sequences,
            EditRepository edits,
            FeatureStore featureStore,
            BlobStore blobs,
            JobQueue jobQueue) {
        this.datasets = datasets;
        this.sequences = sequences;
        this.edits = edits;
        this.featureStore = featureStore;
        this.blobs = blobs;
        this.jobQueue = jobQueue;
    }

    public List<UUID> findDatasetsToPurge() {
        return datasets.findIdsWithRemovedSequences();
    }

    @Transactional
    public void purgeUnlessInUse(UUID id) {
        datasets.findLockedById(id)
                .filter(dataset -> !jobQueue.hasJobsReading(dataset.name()))
                .ifPresent(this::purge);
    }

    /**
     * Deletes the actor's sequences immediately. Jobs that are reading the dataset fail, so that they do not train on
     * the actor.
     */
    @Transactional(propagation = Propagation.MANDATORY)
    public ErasedData eraseActor(Caller caller, String name, String actor) {
        caller.requireDatasetAccess(name);
        Dataset dataset = datasets.findLockedByName(name).orElseThrow(() -> new NotFoundException("dataset", name));
        edits.deleteByFormerActor(dataset.id(), actor);
        List<String> spellings = sequences.findActorsOfAllVersions(dataset.id()).stream()
                .filter(storedActor -> NameRules.normalizeName(storedActor).equals(NameRules.normalizeName(actor)))
                .toList();
        List<StoredSequence> allVersions = sequences.findAllVersionsByActors(dataset.id(), spellings);
        List<StoredSequence> current =
                sequences
                        .findByNames(
                                dataset.id(),
                                allVersions.stream().map(StoredSequence::name).toList())
                        .stream()
                        .filter(sequence -> spellings.contains(sequence.actor()))
                        .toList();
        List<StoredClip> clips = allVersions.stream()
                .flatMap(sequence -> sequence.views().values().stream())
                .filter(clip -> !clip.still())
                .toList();
        // Models of other releases have the hashes of other features of the same files, which the purge deletes.
        List<String> featureHashes = Stream.concat(
                        clips.stream().map(StoredClip::featuresHash),
                        featureStore
                                .findHashes(clips.stream()
                                        .filter(clip -> clip.getEntrySelector().isEmpty())
                                        .map(StoredClip::sha256)
                                        .toList())
                                .values()
                                .stream())
                .distinct()
                .toList();
        if (!allVersions.isEmpty()) {
            jobQueue.failJobsReading(
                    name,
                    new ConflictException(
                            "an actor was erased from the dataset before the job finished; submit it again"));
            softDelete(dataset, current);
            purge(dataset);
            blobs.release(Dataset.getUploadPartOwnerId(dataset.name()));
        }
        return new ErasedData(
                current.size(),
                allVersions.stream().map(StoredSequence::name).distinct().toList(),
                Lineage.ofActorName(name, actor),
                featureHashes,
                clips.stream().map(StoredClip::sha256).distinct().toList());
    }

    /** Returns "dataset: sequence" for the sequences in any dataset that use these files. */
    public List<String> findSequencesUsingFiles(List<String> fileHashes) {
        return sequences.findNamesByFileHashes(fileHashes);
    }

    /** The caller must hold the dataset's row lock. */
    void softDelete(Dataset dataset, List<StoredSequence> selected) {
        SortedMap<String, FeatureSchema> views = dataset.views();
        views.keySet()
                .retainAll(sequences.findViewsExcluding(
                        dataset.id(),
                        selected.stream().map(StoredSequence::name).toList()));
        dataset.incrementRevision(views);
        sequences.markRemoved(dataset.id(), dataset.revision(), selected);
    }

    private void purge(Dataset dataset) {
        dataset.markEarlierRevisionsPurged();
        List<String> retainedHashes = new ArrayList<>(sequences.purgeRemoved(dataset.id()));
        retainedHashes.addAll(
                featureStore.findHashes(sequences.findFileHashes(dataset.id())).values());
        blobs.releaseAllExcept(dataset.id(), retainedHashes);
    }
}
