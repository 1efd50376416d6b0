package dev.polyview.service.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.descriptor.FeatureSchema;
import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.service.datasets.LabelSpellings;
import dev.polyview.service.datasets.StoredClip;
import dev.polyview.service.datasets.StoredSequence;
import dev.polyview.service.errors.ConflictException;
import dev.polyview.service.recordings.FileReference;
import dev.polyview.service.recordings.UploadedViews;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportMergerTest {
    private static final FeatureSchema COLUMNS = new FeatureSchema(ViewKind.TABLE, 2, List.of("x", "y"));
    private static final StoredSequence STORED = new StoredSequence(
            "s1",
            "Actor 1",
            "wave",
            new TreeMap<>(Map.of("site", "a")),
            new TreeMap<>(Map.of("wrist", createClip("hash-1", null))));

    @Test
    void addsNewSequenceAndSkipsUnchangedOne() {
        ImportMerger merger = createMerger(false);

        merger.merge(stage("s1", "Actor 1", "wave", "wrist", "hash-1"), STORED);
        merger.merge(stage("s2", "Actor 2", "wave", "wrist", "hash-2"), null);

        assertThat(merger.getPlannedSequences())
                .extracting(ImportReport.PlannedSequence::outcome)
                .containsExactly("skipped", "added");
        assertThat(merger.getSequencesToWrite())
                .extracting(StoredSequence::name)
                .containsExactly("s2");
        assertThat(merger.getAddedCount()).isEqualTo(1);
        assertThat(merger.collectErrors(List.of())).isEmpty();
    }

    @Test
    void extendsStoredSequenceWithNewViewAndTag() {
        ImportMerger merger = createMerger(false);

        merger.merge(stage("s1", "Actor 1", "wave", "ankle", "hash-2").withMergedTags(Map.of("day", "3")), STORED);

        StoredSequence merged = merger.getSequencesToWrite().getFirst();
        assertThat(merged.views()).containsOnlyKeys("ankle", "wrist");
        assertThat(merged.tags()).containsOnlyKeys("day", "site");
        assertThat(merger.getViewSchemas()).containsOnlyKeys("ankle", "wrist");
        assertThat(merger.getAddedCount()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "Actor 2, wave, hash-1, the actor",
        "Actor 1, clap, hash-1, the label",
        "Actor 1, wave, hash-2, a different recording"
    })
    void differenceIsAConflictUnlessReplacing(String actor, String label, String hash, String expectedMessage) {
        ImportMerger strict = createMerger(false);
        ImportMerger replacing = createMerger(true);

        strict.merge(stage("s1", actor, label, "wrist", hash), STORED);
        replacing.merge(stage("s1", actor, label, "wrist", hash), STORED);

        assertThatThrownBy(() -> strict.requireNoErrors(List.of()))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining(expectedMessage);
        assertThat(replacing.collectErrors(List.of())).isEmpty();
        assertThat(replacing.getSequencesToWrite())
                .containsExactly(new StoredSequence(
                        "s1", actor, label, STORED.tags(), new TreeMap<>(Map.of("wrist", createClip(hash, null)))));
    }

    @Test
    void mergesSpellingsOfActorsViewsAndLabels() {
        ImportMerger merger = createMerger(false);

        merger.merge(stage("s2", "actor  1", "Wave", "WRIST", "hash-2"), null);

        StoredSequence merged = merger.getSequencesToWrite().getFirst();
        assertThat(merged.actor()).isEqualTo("Actor 1");
        assertThat(merged.views()).containsOnlyKeys("wrist");
        assertThat(merged.label()).isEqualTo("wave");
        assertThat(merger.getWarnings()).hasSize(3);
    }

    @Test
    void addingBoxesIsNoConflictButChangingThemIs() {
        ImportMerger merger = createMerger(false);

        merger.merge(stageClip("s1", createClip("hash-1", new FileReference("boxes.csv", "boxes-1")), COLUMNS), STORED);
        assertThat(merger.collectErrors(List.of())).isEmpty();

        merger.merge(
                stageClip("s1", createClip("hash-1", new FileReference("boxes.csv", "boxes-2")), COLUMNS),
                merger.getSequencesToWrite().getFirst());
        assertThat(merger.collectErrors(List.of())).singleElement().asString().contains("different boxes");
    }

    @Test
    void mismatchedColumnsAreInvalidEvenWhenReplacing() {
        ImportMerger merger = createMerger(true);

        merger.merge(
                stageClip("s2", createClip("hash-2", null), new FeatureSchema(ViewKind.TABLE, 1, List.of("x"))), null);

        assertThatThrownBy(() -> merger.requireNoErrors(List.of("unreadable file")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("unreadable file", "other recordings of 'wrist'");
    }

    @Test
    void rejectsMoreViewsThanTheMaximum() {
        ImportMerger merger = createMerger(false);

        for (int index = 0; index < UploadedViews.MAX_VIEWS; index++) {
            assertThat(merger.collectErrors(List.of())).isEmpty();
            merger.merge(stage("new-" + index, "Actor 1", "wave", "view-" + index, "hash"), null);
        }

        assertThat(merger.collectErrors(List.of())).singleElement().asString().contains("view count 33");
    }

    private static ImportMerger createMerger(boolean replace) {
        return new ImportMerger(
                new TreeMap<>(Map.of("wrist", COLUMNS)),
                List.of("Actor 1"),
                new LabelSpellings(List.of("wave"), LabelSpellings.Policy.MERGE),
                replace);
    }

    private static StagedSequence stage(String name, String actor, String label, String view, String hash) {
        return StagedSequence.of(name, actor, label, Map.of())
                .withViews(new TreeMap<>(Map.of(view, new StagedClip(createClip(hash, null), COLUMNS, "line 2"))));
    }

    private static StagedSequence stageClip(String name, StoredClip clip, FeatureSchema columns) {
        return StagedSequence.of(name, "Actor 1", "wave", Map.of())
                .withViews(new TreeMap<>(Map.of("wrist", new StagedClip(clip, columns, "line 2"))));
    }

    private static StoredClip createClip(String hash, FileReference boxes) {
        return new StoredClip(
                "clip.csv", hash, "features-" + hash, TimeRange.UNBOUNDED, 10, 0, false, false, List.of(), null, boxes);
    }
}
