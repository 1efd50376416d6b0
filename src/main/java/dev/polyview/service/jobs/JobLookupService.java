package dev.polyview.service.jobs;

import dev.polyview.service.storage.BlobOwnerSource;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Service;

/** Answers other packages' queries about jobs. Unlike {@link JobQueue}, it can be injected into job handlers. */
@Service
public class JobLookupService implements BlobOwnerSource {
    private final JobRepository jobs;

    JobLookupService(JobRepository jobs) {
        this.jobs = jobs;
    }

    public List<UUID> findUnfinishedJobIds(String dataset, String kind) {
        return jobs.findUnfinishedIds(dataset, kind);
    }

    /** Returns those of {@code ids} that belong to finished jobs. */
    public List<UUID> selectFinishedJobIds(Collection<UUID> ids) {
        return selectJobIds(ids, true);
    }

    /** Returns those of {@code ids} that belong to queued or running jobs. */
    public List<UUID> selectUnfinishedJobIds(Collection<UUID> ids) {
        return selectJobIds(ids, false);
    }

    @Override
    public Collection<UUID> selectLiveOwners(Collection<UUID> ownerIds) {
        return selectUnfinishedJobIds(ownerIds);
    }

    private List<UUID> selectJobIds(Collection<UUID> ids, boolean finished) {
        return ids.isEmpty() ? List.of() : jobs.selectIds(ids.toArray(UUID[]::new), finished);
    }
}
