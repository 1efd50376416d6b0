package dev.polyview.service.datasets;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.BadInputException;
import dev.polyview.service.datasets.EditRepository.FormerValues;
import dev.polyview.service.errors.ConflictException;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.security.Caller;
import dev.polyview.service.web.IdempotencyService;
import dev.polyview.service.web.IdempotencyToken;
import dev.polyview.service.web.Page;
import dev.polyview.service.web.PageParameters;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Relabels sequences, renames actors, removes sequences and undoes edits. Each change is one new revision of the dataset. */
@Service
class DatasetEditService {
    private final DatasetService datasetService;
    private final DatasetRepository datasets;
    private final SequenceRepository sequences;
    private final EditRepository edits;
    private final SequenceDeletionService deletionService;
    private final IdempotencyService idempotency;

    DatasetEditService(
            DatasetService datasetService,
            DatasetRepository datasets,
            SequenceRepository sequences,
            EditRepository edits,
            SequenceDeletionService deletionService,
            IdempotencyService idempotency) {
        this.datasetService = datasetService;
        this.datasets = datasets;
        this.sequences = sequences;
        this.edits = edits;
        this.deletionService = deletionService;
        this.idempotency = idempotency;
    }

    EditReport editDataset(Caller caller, IdempotencyToken token, String name, EditRequest request) {
        if (Boolean.TRUE.equals(request.remove()) == (request.label() != null || request.actor() != null)) {
            throw new BadInputException("specify either a new label or actor, or remove: true");
        }
        if (request.sequences() == null
                && (request.select() == null || request.select().matchesAll())) {
            throw new BadInputException("specify the sequences to edit, with sequences or select");
        }
        UUID datasetId = datasetService.getDataset(caller, name).id();
        return idempotency.executeOnce(
                token, request, EditReport.class, () -> applyEdit(lockDataset(datasetId, name), request));
    }

    Page<Edit> listEdits(Caller caller, String name, PageParameters paging) {
        return paging.toPage(
                edits.findPage(
                        datasetService.getDataset(caller, name).id(),
                        paging.beforePosition(),
                        paging.queryLimit().max()),
                Edit::revision,
                Function.identity());
    }

    EditUndoReport undoEdit(Caller caller, IdempotencyToken token, String name, UUID editId) {
        UUID datasetId = datasetService.getDataset(caller, name).id();
        return idempotency.executeOnce(
                token, editId, EditUndoReport.class, () -> applyUndo(lockDataset(datasetId, name), editId));
    }

    private Dataset lockDataset(UUID id, String name) {
        return datasets.findLockedById(id).orElseThrow(() -> DatasetRepository.createDeletedError(name));
    }

    private EditReport applyEdit(Dataset dataset, EditRequest request) {
        if (request.expectedRevision() != null && request.expectedRevision() != dataset.revision()) {
            throw new ConflictException(
                    "the dataset has revision %d, but expectedRevision is %d; nothing was edited, so check the dataset's changes and edit again",
                    dataset.revision(), request.expectedRevision());
        }
        boolean dryRun = Boolean.TRUE.equals(request.dryRun());
        List<StoredSequence> allSequences = sequences.findAtRevision(dataset.id(), dataset.revision());
        List<StoredSequence> selected = selectSequences(allSequences, request);

        if (Boolean.TRUE.equals(request.remove())) {
            if (!dryRun) {
                deletionService.softDelete(dataset, selected);
            }
            return new EditReport(dataset.name(), dataset.revision(), 0, selected.size(), /* id= */ null);
        }
        String actor = request.actor() == null
                ? null
                : createSpellingResolver(allSequences, selected)
                        .apply(NameRules.validateName("actor", request.actor()));
        String label = request.label() == null ? null : resolveLabel(request, allSequences, selected);
        List<StoredSequence> originals = selected.stream()
                .filter(sequence -> !replaceValues(sequence, actor, label).equals(sequence))
                .toList();
        UUID editId = dryRun || originals.isEmpty() ? null : UUID.randomUUID();
        if (editId != null) {
            storeRevision(
                    dataset,
                    originals.stream()
                            .map(sequence -> replaceValues(sequence, actor, label))
                            .toList());
            edits.insert(dataset.id(), editId, originals);
        }
        return new EditReport(dataset.name(), dataset.revision(), originals.size(), 0, editId);
    }

    private EditUndoReport applyUndo(Dataset dataset, UUID editId) {
        Map<String, FormerValues> formerValuesByName = edits.findFormerValues(dataset.id(), editId).stream()
                .collect(Collectors.toMap(FormerValues::sequenceName, Function.identity()));
        int changedCount = formerValuesByName.values().stream()
                .findAny()
                .orElseThrow(() -> new ConflictException(
                        "edit %s does not exist, has been undone, or all of its sequences were changed or removed later",
                        editId))
                .changedCount();
        List<StoredSequence> allSequences = sequences.findAtRevision(dataset.id(), dataset.revision());
        List<StoredSequence> selected = allSequences.stream()
                .filter(sequence -> formerValuesByName.containsKey(sequence.name()))
                .toList();
        UnaryOperator<String> resolveSpelling = createSpellingResolver(allSequences, selected);
        List<StoredSequence> restored = new ArrayList<>();
        for (StoredSequence sequence : selected) {
            FormerValues former = requireNonNull(formerValuesByName.get(sequence.name()));
            String actor = resolveSpelling.apply(requireNonNullElse(former.actor(), sequence.actor()));
            restored.add(replaceValues(sequence, actor, former.label()));
        }
        storeRevision(dataset, restored);
        return new EditUndoReport(dataset.name(), dataset.revision(), restored.size(), changedCount - restored.size());
    }

    private static String resolveLabel(
            EditRequest request, List<StoredSequence> allSequences, List<StoredSequence> selected) {
        LabelSpellings spellings = new LabelSpellings(
                NameResolver.listDistinct(listOthers(allSequences, selected), StoredSequence::label),
                LabelSpellings.Policy.parse(request.similarLabels()));
        String label = spellings.resolveSpelling(NameRules.validateName("label", request.label()));
        if (!spellings.getErrors().isEmpty()) {
            throw new BadInputException(spellings.getErrors());
        }
        return label;
    }

    private static List<StoredSequence> listOthers(List<StoredSequence> allSequences, List<StoredSequence> selected) {
        Set<String> selectedNames = selected.stream().map(StoredSequence::name).collect(Collectors.toSet());
        return allSequences.stream()
                .filter(sequence -> !selectedNames.contains(sequence.name()))
                .toList();
    }

    private void storeRevision(Dataset dataset, List<StoredSequence> changed) {
        dataset.incrementRevision(dataset.views());
        sequences.upsert(dataset.id(), dataset.revision(), changed);
    }

    /** A null {@code actor} or {@code label} keeps the sequence's value. */
    private static StoredSequence replaceValues(
            StoredSequence sequence, @Nullable String actor, @Nullable String label) {
        return new StoredSequence(
                sequence.name(),
                requireNonNullElse(actor, sequence.actor()),
                requireNonNullElse(label, sequence.label()),
                sequence.tags(),
                sequence.views());
    }

    private static List<StoredSequence> selectSequences(List<StoredSequence> allSequences, EditRequest request) {
        SequenceFilter filter =
                requireNonNullElse(request.select(), SequenceFilter.ALL).resolveNames(allSequences);
        Set<String> names = new HashSet<>(requireNonNullElse(request.sequences(), List.of()));
        Set<String> unknownNames = new TreeSet<>(names);
        allSequences.forEach(sequence -> unknownNames.remove(sequence.name()));
        if (!unknownNames.isEmpty()) {
            throw new BadInputException(unknownNames.stream()
                    .map("the dataset has no sequence '%s'"::formatted)
                    .toList());
        }
        List<StoredSequence> selected = allSequences.stream()
                .filter(sequence -> filter.matches(sequence) && (names.isEmpty() || names.contains(sequence.name())))
                .toList();
        if (selected.isEmpty()) {
            throw new BadInputException("no sequence matches both sequences and select");
        }
        return selected;
    }

    /**
     * Returns a function that maps an actor to the spelling of the sequences outside {@code selected}, so that one
     * person cannot be in both the training and test set of a fold.
     */
    private static UnaryOperator<String> createSpellingResolver(
            List<StoredSequence> allSequences, List<StoredSequence> selected) {
        Map<String, String> spellings = listOthers(allSequences, selected).stream()
                .map(StoredSequence::actor)
                .distinct()
                .collect(Collectors.toMap(NameRules::normalizeName, Function.identity(), (first, _) -> first));
        return actor -> spellings.getOrDefault(NameRules.normalizeName(actor), actor);
    }
}
