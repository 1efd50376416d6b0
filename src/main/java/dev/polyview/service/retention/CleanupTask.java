package dev.polyview.service.retention;

import dev.polyview.service.config.PolyviewProperties;
import dev.polyview.service.datasets.SequenceDeletionService;
import dev.polyview.service.evaluations.FoldQueue;
import dev.polyview.service.jobs.JobLookupService;
import dev.polyview.service.storage.BlobOwnerSource;
import dev.polyview.service.storage.BlobStore;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.FixedDelayTask;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/** Periodically deletes unreferenced data. Any number of workers may run it concurrently. */
@Component
class CleanupTask implements SchedulingConfigurer {
    private static final Logger LOG = LoggerFactory.getLogger(CleanupTask.class);
    private static final Duration INITIAL_DELAY = Duration.ofSeconds(2);
    private static final Duration UPLOAD_EXPIRY = Duration.ofDays(1);

    private final BlobStore blobs;
    private final List<BlobOwnerSource> ownerSources;
    private final JobLookupService jobLookup;
    private final FoldQueue foldQueue;
    private final SequenceDeletionService deletionService;
    private final PolyviewProperties properties;

    CleanupTask(
            BlobStore blobs,
            List<BlobOwnerSource> ownerSources,
            JobLookupService jobLookup,
            FoldQueue foldQueue,
            SequenceDeletionService deletionService,
            PolyviewProperties properties) {
        this.blobs = blobs;
        this.ownerSources = ownerSources;
        this.jobLookup = jobLookup;
        this.foldQueue = foldQueue;
        this.deletionService = deletionService;
        this.properties = properties;
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar registrar) {
        if (properties.runsJobs()) {
            registrar.addFixedDelayTask(
                    new FixedDelayTask(this::deleteUnreferencedData, properties.sweepEvery(), INITIAL_DELAY));
        }
    }

    private void deleteUnreferencedData() {
        try {
            foldQueue.deleteFoldsOfFinishedJobs();
            deletionService.findDatasetsToPurge().forEach(deletionService::purgeUnlessInUse);
            findAbandonedOwners().forEach(blobs::release);
        } catch (DataAccessException | TransactionException exception) {
            LOG.warn("Cleanup was interrupted by a database error: {}", exception.getMessage());
        }
    }

    /**
     * Returns the blob owners that are finished jobs, or that have no row and have expired. Uploads and archive parts have
     * no row while they are in use, so only their age shows that they are abandoned.
     */
    private List<UUID> findAbandonedOwners() {
        List<BlobStore.Owner> owners = blobs.findOwners();
        Set<UUID> candidateIds =
                owners.stream().map(BlobStore.Owner::id).collect(Collectors.toCollection(HashSet::new));
        ownerSources.forEach(
                source -> source.selectLiveOwners(List.copyOf(candidateIds)).forEach(candidateIds::remove));
        Set<UUID> finishedJobIds = Set.copyOf(jobLookup.selectFinishedJobIds(candidateIds));
        return owners.stream()
                .filter(owner -> candidateIds.contains(owner.id()))
                .filter(owner ->
                        finishedJobIds.contains(owner.id()) || owner.age().compareTo(UPLOAD_EXPIRY) > 0)
                .map(BlobStore.Owner::id)
                .toList();
    }
}
