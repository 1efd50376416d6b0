package dev.polyview.service.models;

import dev.polyview.service.datasets.Lineage;
import dev.polyview.service.errors.ConflictException;
import dev.polyview.service.errors.NotFoundException;
import dev.polyview.service.naming.ModelReference;
import dev.polyview.service.security.Caller;
import dev.polyview.service.storage.BlobContent;
import dev.polyview.service.storage.BlobOwnerSource;
import dev.polyview.service.storage.BlobStore;
import dev.polyview.service.web.Page;
import dev.polyview.service.web.PageParameters;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Stores, resolves, lists and deletes model versions. */
@Service
public class ModelRegistry implements BlobOwnerSource {
    private final ModelRepository models;
    private final ModelVersionRepository versions;
    private final AliasRepository aliases;
    private final BlobStore blobs;

    ModelRegistry(ModelRepository models, ModelVersionRepository versions, AliasRepository aliases, BlobStore blobs) {
        this.models = models;
        this.versions = versions;
        this.aliases = aliases;
        this.blobs = blobs;
    }

    /** Resolves a {@link ModelReference}. This is the access-checked lookup that other services use. */
    public ModelVersion resolveModel(Caller caller, String reference) {
        caller.requireModelAccess(reference);
        return resolveForJob(reference);
    }

    /** Resolves a reference without an access check, which was made when the job was submitted. */
    public ModelVersion resolveForJob(String reference) {
        return versions.findByReference(ModelReference.parse(reference))
                .orElseThrow(() -> new NotFoundException("model", reference));
    }

    /** Like {@link #resolveForJob}, and the version cannot be deleted until the transaction ends. */
    @Transactional(propagation = Propagation.MANDATORY)
    public ModelVersion resolveAndLock(String reference) {
        versions.lockNameForUse(ModelReference.parse(reference).name());
        return resolveForJob(reference);
    }

    public ModelDescription getDescription(ModelVersion model) {
        return models.findById(model.id())
                .orElseThrow(() -> new NotFoundException("model", model.reference()))
                .description();
    }

    public boolean isVersionOf(UUID versionId, String name) {
        return versions.findNameById(versionId).filter(name::equals).isPresent();
    }

    public List<Lineage.Match> findByLineage(List<String> fingerprints) {
        return models.findByLineage(fingerprints.toArray(String[]::new)).stream()
                .map(storedModel -> new Lineage.Match(
                        storedModel.id(),
                        ModelReference.format(storedModel.name(), storedModel.version()),
                        storedModel.description().provenance().trainedAt()))
                .toList();
    }

    /** Deletes the version together with its aliases and timelines. */
    @Transactional(propagation = Propagation.MANDATORY)
    public void deleteVersion(UUID versionId) {
        versions.findNameById(versionId).ifPresent(versions::lockNameForDeletion);
        models.deleteIfPresent(versionId);
        blobs.release(versionId);
    }

    @Override
    public Collection<UUID> selectLiveOwners(Collection<UUID> ownerIds) {
        return models.selectExistingIds(ownerIds.toArray(UUID[]::new));
    }

    @Transactional(propagation = Propagation.MANDATORY)
    ModelDescription register(String name, ModelArtifact artifact, BlobContent file, @Nullable String importedBy) {
        ModelDescription description =
                ModelDescription.of(name, models.allocateNextVersion(name), artifact, file.hash(), importedBy);
        StoredModel stored = models.saveAndFlush(new StoredModel(description, file.hash()));
        models.setLineage(stored.id(), artifact.computeLineage().toArray(String[]::new));
        blobs.put(stored.id(), List.of(file));
        return description;
    }

    ModelDescription describeModel(Caller caller, String reference) {
        return getDescription(resolveModel(caller, reference));
    }

    Page<ModelDescription> listModels(Caller caller, PageParameters paging) {

        return paging.toPage(
                models.findNewestVersions(
                        paging.afterName(), caller.restricted(), caller.models(), paging.queryLimit()),
                StoredModel::name,
                StoredModel::description);
    }

    Page<ModelDescription> listVersions(Caller caller, String name, PageParameters paging) {
        int beforeVersion = Math.clamp(paging.beforePosition(), 0, Integer.MAX_VALUE);
        return paging.toPage(
                models.findByNameAndVersionLessThanOrderByVersionDesc(
                        resolveModel(caller, name).name(), beforeVersion, paging.queryLimit()),
                StoredModel::version,
                StoredModel::description);
    }

    @Transactional
    void deleteModel(Caller caller, String name) {
        caller.requireModelAccess(name);
        versions.lockNameForDeletion(ModelReference.parse(name).name());
        ModelVersion model = resolveForJob(name);
        List<String> aliasNames = aliases.findByModel(model.name()).stream()
                .filter(alias -> alias.version() == model.version())
                .map(Alias::alias)
                .toList();
        if (!name.equals(model.name()) && !aliasNames.isEmpty()) {
            throw new ConflictException(List.of(
                    "%s has the aliases %s; move or delete them first".formatted(model.reference(), aliasNames)));
        }
        if (name.equals(model.name())) {
            models.findByNameAndVersionLessThanOrderByVersionDesc(name, Integer.MAX_VALUE, Limit.unlimited())
                    .forEach(storedModel -> deleteVersion(storedModel.id()));
        } else {
            deleteVersion(model.id());
        }
    }
}
