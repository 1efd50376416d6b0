package dev.polyview.service.imports;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.annotation.FrameLabels;
import dev.polyview.engine.io.annotation.Manifest.Row;
import dev.polyview.engine.io.annotation.MaskFile;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.service.config.MemoryBudget;
import dev.polyview.service.config.TaskMemory;
import dev.polyview.service.imports.ImportArchive.Item;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.recordings.UploadedView;
import dev.polyview.service.recordings.UploadedViews;
import dev.polyview.service.storage.TempFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Stages the sequences that an archive's manifest lists, and collects all validation errors. */
final class ArchiveImporter {
    /** Files are staged in batches. A large file forms its own batch, which balances the load between cores. */
    private static final int MAX_BATCH_FILES = 24;

    private static final long MAX_BATCH_BYTES = 2 << 20;
    private static final Pattern LIKELY_IDLE_LABEL = Pattern.compile("(?i)0|-1|idle|none|null|nothing|background");

    private record SequenceView(String sequence, String view) {}

    private final ImportArchive archive;
    private final ImportManifest manifest;
    private final FileStager stager;
    private final List<String> idleLabels;
    private final Map<String, StagedSequence> sequences = new LinkedHashMap<>();
    private final Map<SequenceView, Row> rowsBySequenceView = new LinkedHashMap<>();
    private final Map<Item, List<Row>> rowsByItem = new LinkedHashMap<>();
    private final Set<Item> usedItems = new HashSet<>();
    private final Map<Long, UploadedView> filesByLine = new ConcurrentSkipListMap<>();
    private final Map<Long, List<String>> errorsByLine = new ConcurrentSkipListMap<>();
    private final Set<String> splitRecordingNames = new HashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    /** Frames with one of the {@code idleLabels} are not imported. */
    ArchiveImporter(ImportArchive archive, ImportManifest manifest, FileStager stager, List<String> idleLabels) {
        this.archive = archive;
        this.manifest = manifest;
        this.stager = stager;
        this.idleLabels = idleLabels;
    }

    StagedImport stageAll(MemoryBudget budget, TaskContext context) {
        manifest.rows().forEach(row -> runAndCollectErrors(row, () -> registerRow(row)));
        List<List<Item>> batches = createBatches();
        context.forEach(batches.size(), batch -> {
            stageBatch(batches.get(batch), budget, context);
            context.reportProgress((double) batches.get(batch).size() / rowsByItem.size());
        });
        List<StagedSequence> stagedSequences = new ArrayList<>();
        rowsBySequenceView.values().stream()
                .filter(row -> filesByLine.containsKey(row.line()))
                .collect(Collectors.groupingBy(row -> row.sequence().strip(), LinkedHashMap::new, Collectors.toList()))
                .forEach((name, rows) -> assembleSequence(requireNonNull(sequences.get(name)), rows, stagedSequences));
        List<String> errors = new ArrayList<>(manifest.errors());
        errorsByLine.values().forEach(errors::addAll);
        errors.addAll(stager.getErrors(filesByLine.values()));
        List<String> unusedFiles = archive.findUnusedFiles(usedItems).stream()
                .filter(path -> !path.equals(manifest.manifestPath()))
                .toList();
        warnings.addAll(stager.getWarnings());
        return new StagedImport(stagedSequences, splitRecordingNames, errors, List.copyOf(warnings), unusedFiles);
    }

    private void registerRow(Row row) {
        StagedSequence rowSequence = StagedSequence.of(
                row.sequence(), row.actor(), row.labels() == null ? row.label() : row.labels(), row.tags());
        StagedSequence sequence = sequences.computeIfAbsent(rowSequence.name(), _ -> rowSequence);
        if (!NameRules.normalizeName(sequence.actor()).equals(NameRules.normalizeName(rowSequence.actor()))
                || !sequence.label().equals(rowSequence.label())) {
            throw new BadInputException(
                    "sequence '%s' has label '%s' and actor '%s' here, but label '%s' and actor '%s' on an earlier line",
                    rowSequence.name(), rowSequence.label(), rowSequence.actor(), sequence.label(), sequence.actor());
        }
        // A tag such as the camera's make may differ between a sequence's rows, which is not an error.
        sequences.put(sequence.name(), sequence.withMergedTags(rowSequence.tags()));
        row.referencedPaths().forEach(path -> usedItems.add(findItem(NameRules.validateName("a file's name", path))));
        String view = UploadedViews.validateViewName(row.view());
        Row earlierRow = rowsBySequenceView.putIfAbsent(new SequenceView(sequence.name(), view), row);
        if (earlierRow == null) {
            rowsByItem
                    .computeIfAbsent(findItem(row.file()), _ -> new ArrayList<>())
                    .add(row);
        } else if (!earlierRow.file().equals(row.file())
                || !earlierRow
                        .referencedPaths()
                        .toList()
                        .equals(row.referencedPaths().toList())
                || !getTimeRange(earlierRow).equals(getTimeRange(row))) {
            throw new BadInputException(
                    "%s already defines view '%s' of sequence '%s'",
                    manifest.formatRowLocation(earlierRow), view, sequence.name());
        }
    }

    private List<List<Item>> createBatches() {
        List<List<Item>> batches = new ArrayList<>();
        long bytes = 0;
        for (Item item : rowsByItem.keySet()) {
            if (batches.isEmpty()
                    || batches.getLast().size() == MAX_BATCH_FILES
                    || bytes + item.bytes() > MAX_BATCH_BYTES) {
                batches.add(new ArrayList<>());
                bytes = 0;
            }
            batches.getLast().add(item);
            bytes += item.bytes();
        }
        return batches;
    }

    private void stageBatch(List<Item> batch, MemoryBudget budget, TaskContext context) {
        try (TempFiles tempFiles = new TempFiles()) {
            Map<Item, Path> unpacked = new HashMap<>();
            Function<String, MediaFile> unpackFile = reference -> {
                Item item = findItem(reference);
                Path path = unpacked.computeIfAbsent(item, _ -> archive.unpack(item, tempFiles));
                return MediaFile.of(path, item.isDirectory() ? reference.replaceFirst("/*$", ".zip") : reference);
            };
            List<UploadedView> files = new ArrayList<>();
            batch.stream()
                    .flatMap(item -> rowsByItem.getOrDefault(item, List.of()).stream())
                    .forEach(row -> runAndCollectErrors(row, () -> {
                        MediaFile mask = row.mask() == null ? null : unpackFile.apply(row.mask());
                        PersonAnnotations annotations = new PersonAnnotations(
                                mask == null ? null : MaskFile.of(mask.path(), mask.toReference(), row.file()),
                                row.boxes() == null ? null : unpackFile.apply(row.boxes()));
                        files.add(new UploadedView(
                                row.view().strip(),
                                unpackFile.apply(row.file()),
                                annotations,
                                getTimeRange(row),
                                manifest.formatFileLocation(row)));
                        filesByLine.put(row.line(), files.getLast());
                    }));
            TaskMemory.runForJob(budget, context, memory -> {
                stager.stageFiles(files, UploadedViews.reserveExtraction(files, memory, context));
                return files;
            });
        }
    }

    private void assembleSequence(StagedSequence listedSequence, List<Row> rows, List<StagedSequence> stagedSequences) {
        List<UploadedView> files = rows.stream()
                .map(row -> requireNonNull(filesByLine.get(row.line())))
                .toList();
        StagedSequence sequence = listedSequence.withViews(stager.getClips(files));
        String labels = rows.getFirst().labels();
        runAndCollectErrors(rows.getFirst(), () -> {
            stager.requireOverlap(files);
            if (labels == null && !sequence.views().isEmpty()) {
                stagedSequences.add(sequence);
            } else if (labels != null && sequence.views().size() == files.size()) {
                stagedSequences.addAll(splitByFrameLabels(sequence, labels));
                splitRecordingNames.add(sequence.name());
            }
        });
    }

    private List<StagedSequence> splitByFrameLabels(StagedSequence recording, String labels) {
        try (TempFiles tempFiles = new TempFiles()) {
            FrameLabels frameLabels =
                    FrameLabels.read(MediaFile.of(archive.unpack(findItem(labels), tempFiles), labels));
            List<StagedSequence> actions =
                    FrameLabelSplitter.split(recording, frameLabels, idleLabels, stager, warnings::add);
            actions.stream()
                    .map(StagedSequence::label)
                    .filter(LIKELY_IDLE_LABEL.asMatchPredicate())
                    .forEach(label -> warnings.add(
                            "Frames labelled '%s' are imported as an action. If they are idle, import with idle=%<s."
                                    .formatted(label)));
            return actions;
        } catch (BadInputException exception) {
            throw exception.withLocation("labels '" + labels + "'");
        }
    }

    private Item findItem(String reference) {
        return archive.findItem(manifest.baseDirectory(), MediaFile.parseFileName(reference));
    }

    private static TimeRange getTimeRange(Row row) {
        return new TimeRange(row.start(), row.end(), row.offset(), row.rate());
    }

    private void runAndCollectErrors(Row row, Runnable step) {
        try {
            step.run();
        } catch (BadInputException exception) {
            errorsByLine.put(
                    row.line(),
                    exception.withLocation(manifest.formatRowLocation(row)).causes());
        }
    }
}
