package dev.polyview.service.imports;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.descriptor.FeatureSchema;
import dev.polyview.service.datasets.LabelSpellings;
import dev.polyview.service.datasets.StoredClip;
import dev.polyview.service.datasets.StoredSequence;
import dev.polyview.service.errors.ConflictException;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.recordings.UploadedViews;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Merges staged sequences with a dataset's stored sequences, and collects the changes, conflicts and warnings. It does
 * no I/O.
 */
final class ImportMerger {
    private final SortedMap<String, FeatureSchema> views;
    private final List<StoredSequence> sequencesToWrite = new ArrayList<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final List<ImportReport.PlannedSequence> plannedSequences = new ArrayList<>();
    private int addedCount;

    private final boolean replace;
    private final Map<String, String> actorSpellings = new HashMap<>();
    private final Map<String, String> viewSpellings = new HashMap<>();
    private final LabelSpellings labelSpellings;
    private final List<String> schemaErrors = new ArrayList<>();
    private final List<String> conflicts = new ArrayList<>();

    ImportMerger(
            SortedMap<String, FeatureSchema> views,
            List<String> actors,
            LabelSpellings labelSpellings,
            boolean replace) {
        this.views = new TreeMap<>(views);
        this.replace = replace;
        views.keySet().forEach(view -> viewSpellings.put(NameRules.normalizeName(view), view));
        actors.forEach(actor -> actorSpellings.put(NameRules.normalizeName(actor), actor));
        this.labelSpellings = labelSpellings;
    }

    /** {@code existing} is the stored sequence with the same name, if any. */
    void merge(StagedSequence incoming, @Nullable StoredSequence existing) {
        String name = incoming.name();
        String actor = resolveSpelling("actor", incoming.actor(), actorSpellings);
        String label = labelSpellings.resolveSpelling(incoming.label());
        SortedMap<String, String> tags = new TreeMap<>();
        SortedMap<String, StoredClip> clips = new TreeMap<>();
        if (existing != null) {
            tags.putAll(existing.tags());
            clips.putAll(existing.views());
            checkUnchanged(name, "actor", existing.actor(), actor);
            checkUnchanged(name, "label", existing.label(), label);
        }
        incoming.tags().forEach((tag, value) -> checkUnchanged(name, "tag " + tag, tags.put(tag, value), value));
        incoming.views()
                .forEach((view, clip) -> mergeClip(name, clips, resolveSpelling("view", view, viewSpellings), clip));
        StoredSequence merged = new StoredSequence(name, actor, label, tags, clips);
        if (!merged.equals(existing)) {
            sequencesToWrite.add(merged);
            addedCount += existing == null ? 1 : 0;
        }
        Map<String, String> files = new TreeMap<>();
        incoming.views().forEach((view, clip) -> files.put(view, clip.clip().fileName()));
        plannedSequences.add(new ImportReport.PlannedSequence(
                merged.name(),
                merged.actor(),
                merged.label(),
                files,
                existing == null ? "added" : merged.equals(existing) ? "skipped" : "changed"));
    }

    void addOverlapConflict(StoredSequence staleSpan) {
        conflicts.add(formatConflict(
                staleSpan.name(),
                "the label '%s' for frames that the new frame labels also cover".formatted(staleSpan.label())));
    }

    /** Returns {@code fileErrors}, followed by schema and label errors and, unless replacing, conflicts. */
    List<String> collectErrors(List<String> fileErrors) {
        List<String> errors = new ArrayList<>(fileErrors);
        errors.addAll(schemaErrors);
        errors.addAll(labelSpellings.getErrors());
        if (views.size() > UploadedViews.MAX_VIEWS) {
            errors.add("view count %d would exceed the maximum of %d; a view is a camera or sensor, not a file"
                    .formatted(views.size(), UploadedViews.MAX_VIEWS));
        }
        errors.addAll(replace ? List.of() : conflicts);
        return errors;
    }

    void requireNoErrors(List<String> fileErrors) {
        List<String> errors = collectErrors(fileErrors);
        if (!errors.isEmpty()) {
            throw errors.equals(conflicts) ? new ConflictException(conflicts) : new BadInputException(errors);
        }
    }

    private void mergeClip(String sequenceName, Map<String, StoredClip> clips, String view, StagedClip incoming) {
        FeatureSchema expected = views.computeIfAbsent(view, _ -> incoming.featureSchema());
        try {
            views.put(view, expected.mergeWith(incoming.featureSchema()));
        } catch (BadInputException exception) {
            schemaErrors.addAll(exception
                    .withLocation(incoming.location() + " does not match the other recordings of '" + view + "'")
                    .causes());
        }
        StoredClip clip = incoming.clip();
        StoredClip stored = clips.get(view);
        if (stored == null
                || !stored.sha256().equals(clip.sha256())
                || !stored.getEntrySelector().equals(clip.getEntrySelector())
                || !stored.span().equals(clip.span())) {
            clips.put(view, clip);
            if (stored != null) {
                conflicts.add(formatConflict(sequenceName, "a different recording for view '" + view + "'"));
            }
        } else if ((clip.mask() != null || clip.boxes() != null)
                && !getAnnotationHashes(stored).equals(getAnnotationHashes(clip))) {
            clips.put(view, clip);
            if (stored.mask() != null || stored.boxes() != null) {
                conflicts.add(
                        formatConflict(sequenceName, "a different mask or different boxes for view '" + view + "'"));
            }
        } else if (replace
                && getAnnotationHashes(stored).equals(getAnnotationHashes(clip))
                && !stored.featuresHash().equals(clip.featuresHash())) {
            // An earlier release read the same file differently.
            clips.put(view, clip);
        }
    }

    private static String getAnnotationHashes(StoredClip clip) {
        return (clip.mask() == null ? "" : clip.mask().radialHash())
                + (clip.boxes() == null ? "" : clip.boxes().sha256());
    }

    private void checkUnchanged(String sequenceName, String field, @Nullable String stored, String incomingValue) {
        if (stored != null && !stored.equals(incomingValue)) {
            conflicts.add(
                    formatConflict(sequenceName, "the %s '%s', not '%s'".formatted(field, stored, incomingValue)));
        }
    }

    private static String formatConflict(String sequenceName, String difference) {
        return "sequence '%s' already has %s; use replace=true to replace it".formatted(sequenceName, difference);
    }

    /**
     * Maps a name to its first spelling, so that one person is not split over a fold's training and test sets, nor one
     * camera into two views.
     */
    private String resolveSpelling(String kind, String name, Map<String, String> spellings) {
        String firstSpelling = spellings.computeIfAbsent(NameRules.normalizeName(name), _ -> name);
        if (!firstSpelling.equals(name)) {
            warnings.add("The %s '%s' is merged with '%s'.".formatted(kind, name, firstSpelling));
        }
        return firstSpelling;
    }

    SortedMap<String, FeatureSchema> getViewSchemas() {
        return Collections.unmodifiableSortedMap(views);
    }

    /** Returns the sequences that are new or differ from their stored version. */
    List<StoredSequence> getSequencesToWrite() {
        return Collections.unmodifiableList(sequencesToWrite);
    }

    int getAddedCount() {
        return addedCount;
    }

    List<ImportReport.PlannedSequence> getPlannedSequences() {
        return Collections.unmodifiableList(plannedSequences);
    }

    List<String> getWarnings() {
        return Stream.concat(warnings.stream(), labelSpellings.getWarnings().stream())
                .toList();
    }
}
