package dev.polyview.service.retention;

import dev.polyview.engine.BadInputException;
import dev.polyview.service.database.ReportStore;
import dev.polyview.service.datasets.Lineage;
import dev.polyview.service.datasets.SequenceDeletionService;
import dev.polyview.service.models.ModelRegistry;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.projections.ProjectionService;
import dev.polyview.service.security.Caller;
import dev.polyview.service.web.IdempotencyService;
import dev.polyview.service.web.IdempotencyToken;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAspectSupport;

/** Erases an actor's recordings, and finds the projections and models that were trained on them. */
@Service
class ErasureService {

    private final SequenceDeletionService deletionService;
    private final ErasureRepository erasures;
    private final ObjectProvider<ReportStore> reportStores;
    private final ProjectionService projectionService;
    private final ModelRegistry registry;
    private final IdempotencyService idempotency;

    ErasureService(
            SequenceDeletionService deletionService,
            ErasureRepository erasures,
            ObjectProvider<ReportStore> reportStores,
            ProjectionService projectionService,
            ModelRegistry registry,
            IdempotencyService idempotency) {
        this.deletionService = deletionService;
        this.erasures = erasures;
        this.reportStores = reportStores;
        this.projectionService = projectionService;
        this.registry = registry;
        this.idempotency = idempotency;
    }

    Erasure eraseActor(Caller caller, IdempotencyToken token, ErasureRequest request) {
        String dataset = NameRules.validateName("dataset", request.dataset());
        String actor = NameRules.validateName("actor", request.actor());
        boolean dryRun = Boolean.TRUE.equals(request.dryRun());
        return idempotency.executeOnce(token, request, Erasure.class, () -> {
            SequenceDeletionService.ErasedData erased = deletionService.eraseActor(caller, dataset, actor);
            ErasureRepository.Entry entry = createEntry(dataset, erased);
            UUID id = UUID.randomUUID();
            Erasure erasure = toResponse(dryRun ? null : id, entry);
            int reportCount = redactReports(
                    dataset,
                    new ReportRedactor(
                            actor,
                            erased.sequenceNames(),
                            "erased-" + id.toString().substring(0, 8)));
            if (erased.sequenceCount() == 0
                    && reportCount == 0
                    && erased.fileHashes().isEmpty()
                    && erasure.models().isEmpty()
                    && erasure.projections().isEmpty()) {
                throw new BadInputException(
                        "the dataset has no actor '%s', and no model or projection was trained on that actor",
                        request.actor());
            }
            if (dryRun) {
                // Erasing and rolling back reports exactly what would remain.
                TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
            } else {
                erasures.insert(id, entry);
            }
            return erasure;
        });
    }

    Erasure getErasure(Caller caller, UUID id) {
        return toResponse(id, getEntry(caller, id));
    }

    @Transactional
    Erasure deleteTrainedResources(Caller caller, UUID id) {
        ErasureRepository.Entry entry = getEntry(caller, id);
        findMatches(entry, projectionService::findByLineage).forEach(match -> projectionService.deleteById(match.id()));
        findMatches(entry, registry::findByLineage).forEach(match -> registry.deleteVersion(match.id()));
        return toResponse(id, entry);
    }

    /** Returns the number of reports that named the actor. */
    private int redactReports(String dataset, ReportRedactor redactor) {
        int reportCount = 0;
        for (ReportStore store : reportStores) {
            for (UUID id : store.findReportIds(dataset)) {
                Optional<String> redacted = store.findReportJson(id).flatMap(redactor::redact);
                redacted.ifPresent(json -> store.updateReportJson(id, json));
                reportCount += redacted.isPresent() ? 1 : 0;
            }
        }
        return reportCount;
    }

    private ErasureRepository.Entry getEntry(Caller caller, UUID id) {
        ErasureRepository.Entry entry = erasures.getById(id);
        caller.requireDatasetAccess(entry.dataset());
        return entry;
    }

    /** Includes the fingerprints of the projections that contain the actor, because later models may be trained on them. */
    private ErasureRepository.Entry createEntry(String dataset, SequenceDeletionService.ErasedData erased) {
        List<String> fingerprints = new ArrayList<>(List.of(erased.nameFingerprint()));
        fingerprints.addAll(erased.recordingHashes());
        fingerprints.addAll(projectionService.findProjectionFingerprints(fingerprints));
        return new ErasureRepository.Entry(
                dataset, erased.sequenceCount(), fingerprints, erased.fileHashes(), Instant.now());
    }

    private Erasure toResponse(@Nullable UUID id, ErasureRepository.Entry entry) {
        return new Erasure(
                id,
                entry.dataset(),
                entry.sequenceCount(),
                findMatches(entry, projectionService::findByLineage).stream()
                        .map(Lineage.Match::name)
                        .toList(),
                findMatches(entry, registry::findByLineage).stream()
                        .map(Lineage.Match::name)
                        .toList(),
                deletionService.findSequencesUsingFiles(entry.fileHashes()));
    }

    /** A match on the actor's name alone counts only if it predates the erasure, because the name may be reused later. */
    private static List<Lineage.Match> findMatches(
            ErasureRepository.Entry entry, Function<List<String>, List<Lineage.Match>> lookup) {
        List<String> fingerprints = entry.fingerprints();
        List<Lineage.Match> allMatches = lookup.apply(fingerprints);
        Set<Lineage.Match> contentMatches = Set.copyOf(lookup.apply(fingerprints.subList(1, fingerprints.size())));
        return allMatches.stream()
                .filter(match ->
                        contentMatches.contains(match) || match.trainedAt().isBefore(entry.createdAt()))
                .toList();
    }
}
