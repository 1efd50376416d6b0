package dev.polyview.service.imports;

import dev.polyview.engine.BadInputException;
import dev.polyview.service.datasets.Dataset;
import dev.polyview.service.jobs.JobLookupService;
import dev.polyview.service.storage.BlobContent;
import dev.polyview.service.storage.BlobStore;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.stereotype.Component;

/** Stores the parts of a resumable upload until their import is submitted. They belong to a dataset's name, because the dataset need not exist yet. */
@Component
class UploadPartStore {

    private final BlobStore blobs;
    private final JobLookupService jobLookup;

    UploadPartStore(BlobStore blobs, JobLookupService jobLookup) {
        this.blobs = blobs;
        this.jobLookup = jobLookup;
    }

    void add(String dataset, BlobContent part) {
        blobs.put(Dataset.getUploadPartOwnerId(dataset), List.of(part));
    }

    /** Returns the size in bytes of each uploaded part by hash, including the parts of unfinished imports. */
    Map<String, Long> findPendingParts(String dataset) {
        // Parts pass from the upload to a job, so this order misses none that are being submitted concurrently.
        Map<String, Long> sizes =
                new TreeMap<>(blobs.findSizesByOwners(List.of(Dataset.getUploadPartOwnerId(dataset))));
        sizes.putAll(blobs.findSizesByOwners(jobLookup.findUnfinishedJobIds(dataset, ImportJob.KIND)));
        return sizes;
    }

    /** Returns the size in bytes of the concatenated parts. A hash may occur several times. */
    long computeArchiveSize(String dataset, List<String> partHashes) {
        Map<String, Long> sizes = findPendingParts(dataset);
        long totalBytes = 0;
        for (String hash : partHashes) {
            Long size = sizes.get(hash);
            if (size == null) {
                throw new BadInputException("part %s has not been uploaded or has expired; upload it again", hash);
            }
            totalBytes += size;
        }
        return totalBytes;
    }

    void release(String dataset, List<String> partHashes) {
        blobs.release(Dataset.getUploadPartOwnerId(dataset), partHashes);
    }
}
