package dev.polyview.service.imports;

import dev.polyview.service.datasets.StoredClip;
import dev.polyview.service.naming.NameRules;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of an upload or archive, before it is merged with the dataset. Its JSON is hashed into idempotency
 * fingerprints.
 */
record StagedSequence(
        String name, String actor, String label, SortedMap<String, String> tags, SortedMap<String, StagedClip> views) {
    StagedSequence {
        tags = Collections.unmodifiableSortedMap(new TreeMap<>(tags));
        views = Collections.unmodifiableSortedMap(new TreeMap<>(views));
    }

    static StagedSequence of(
            @Nullable String name, @Nullable String actor, @Nullable String label, Map<String, String> tags) {
        SortedMap<String, String> validatedTags = new TreeMap<>();
        tags.forEach((tag, value) -> validatedTags.put(
                NameRules.validateName("a tag's name", tag).toLowerCase(Locale.ROOT),
                NameRules.validateName("the tag '" + tag + "'", value)));
        return new StagedSequence(
                NameRules.validateName("the sequence's name", name),
                NameRules.validateName("actor", actor),
                NameRules.validateName("label", label),
                validatedTags,
                new TreeMap<>());
    }

    Stream<StoredClip> streamClips() {
        return views.values().stream().map(StagedClip::clip);
    }

    StagedSequence withViews(SortedMap<String, StagedClip> clips) {
        return new StagedSequence(name, actor, label, tags, clips);
    }

    /** Adds tags. Where a tag already has a value, the lexicographically smaller one is used. */
    StagedSequence withMergedTags(Map<String, String> otherTags) {
        SortedMap<String, String> merged = new TreeMap<>(tags);
        otherTags.forEach((tag, value) -> merged.merge(tag, value, BinaryOperator.minBy(Comparator.naturalOrder())));
        return new StagedSequence(name, actor, label, merged, views);
    }
}
