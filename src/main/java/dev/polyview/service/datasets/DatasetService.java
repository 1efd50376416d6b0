package dev.polyview.service.datasets;

import dev.polyview.engine.descriptor.FeatureSchema;
import dev.polyview.service.errors.ConflictException;
import dev.polyview.service.errors.NotFoundException;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.security.Caller;
import dev.polyview.service.storage.BlobOwnerSource;
import dev.polyview.service.storage.BlobStore;
import dev.polyview.service.web.IdempotencyService;
import dev.polyview.service.web.IdempotencyToken;
import dev.polyview.service.web.Page;
import dev.polyview.service.web.PageParameters;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Creates, reads and deletes datasets. {@link #getDataset} is the access-checked lookup that other services use. */
@Service
public class DatasetService implements BlobOwnerSource {

    private final DatasetRepository datasets;
    private final SequenceRepository sequences;
    private final DuplicateFinder duplicateFinder;
    private final BlobStore blobs;
    private final IdempotencyService idempotency;

    DatasetService(
            DatasetRepository datasets,
            SequenceRepository sequences,
            DuplicateFinder duplicateFinder,
            BlobStore blobs,
            IdempotencyService idempotency) {
        this.datasets = datasets;
        this.sequences = sequences;
        this.duplicateFinder = duplicateFinder;
        this.blobs = blobs;
        this.idempotency = idempotency;
    }

    public Dataset getDataset(Caller caller, String name) {
        return findDataset(caller, name).orElseThrow(() -> new NotFoundException("dataset", name));
    }

    public Optional<Dataset> findDataset(Caller caller, String name) {
        caller.requireDatasetAccess(name);
        return datasets.findByName(name);
    }

    @Override
    public Collection<UUID> selectLiveOwners(Collection<UUID> ownerIds) {
        return datasets.selectExistingIds(ownerIds.toArray(UUID[]::new));
    }

    DatasetResponse createDataset(Caller caller, IdempotencyToken token, DatasetRequest request) {
        caller.requireDatasetAccess(request.name());
        return idempotency.executeOnce(token, request, DatasetResponse.class, () -> {
            try {
                return toResponse(datasets.saveAndFlush(
                        new Dataset(request.name(), request.keepOriginals() == null || request.keepOriginals())));
            } catch (DataIntegrityViolationException _) {
                throw ConflictException.ofDuplicateName("dataset", request.name());
            }
        });
    }

    Page<DatasetResponse> listDatasets(Caller caller, PageParameters paging) {

        return paging.toPage(
                datasets.findPage(paging.afterName(), caller.restricted(), caller.datasets(), paging.queryLimit()),
                Dataset::name,
                this::toResponse);
    }

    DatasetResponse describeDataset(Caller caller, String name) {
        return toResponse(getDataset(caller, name));
    }

    DatasetHealthReport getHealthReport(Caller caller, String name) {
        Dataset dataset = getDataset(caller, name);
        List<StoredSequence> current = sequences.findAtRevision(dataset.id(), dataset.revision());
        return DatasetHealthReport.of(
                dataset, current, duplicateFinder.findDuplicates(dataset, dataset.views(), current));
    }

    Page<StoredSequence> listSequences(
            Caller caller, String name, @Nullable String actor, @Nullable String label, PageParameters paging) {
        return paging.toPage(
                sequences.findPage(
                        getDataset(caller, name).id(),
                        actor == null ? "" : NameRules.validateName("actor", actor),
                        label == null ? "" : NameRules.validateName("label", label),
                        paging.afterName(),
                        paging.queryLimit().max()),
                StoredSequence::name,
                Function.identity());
    }

    @Transactional
    void deleteDataset(Caller caller, String name) {
        Dataset dataset = getDataset(caller, name);
        datasets.delete(dataset);
        datasets.flush();
        blobs.release(dataset.id());
        blobs.release(Dataset.getUploadPartOwnerId(dataset.name()));
    }

    private DatasetResponse toResponse(Dataset dataset) {
        SequenceRepository.DatasetSummary summary = sequences.summarize(dataset.id(), List.of());
        SortedMap<String, FeatureSchema> views = dataset.views();
        return new DatasetResponse(
                dataset.name(),
                dataset.revision(),
                summary.sequenceCount(),
                List.copyOf(views.keySet()),
                summary.labels(),
                summary.actors(),
                views,
                dataset.keepOriginals(),
                dataset.createdAt());
    }
}
