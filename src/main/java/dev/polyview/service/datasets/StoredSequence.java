package dev.polyview.service.datasets;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.recognition.Sequence;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

@Schema(name = "Sequence", description = "One performance of one action by one actor")
public record StoredSequence(
        @Schema(example = "actor-1-wave-3") String name,
        @Schema(example = "actor-1") String actor,
        @Schema(example = "wave") String label,
        SortedMap<String, String> tags,
        SortedMap<String, StoredClip> views) {
    public StoredSequence {
        tags = Collections.unmodifiableSortedMap(new TreeMap<>(tags));
        views = Collections.unmodifiableSortedMap(new TreeMap<>(views));
    }

    public StoredSequence withOnlyViews(Set<String> selectedViews) {
        SortedMap<String, StoredClip> selected = new TreeMap<>(views);
        selected.keySet().retainAll(selectedViews);
        return new StoredSequence(name, actor, label, tags, selected);
    }

    StoredSequence withView(String view, StoredClip clip) {
        SortedMap<String, StoredClip> extended = new TreeMap<>(views);
        extended.put(view, clip);
        return new StoredSequence(name, actor, label, tags, extended);
    }

    public boolean hasMaskFor(String view) {
        StoredClip clip = views.get(view);
        return clip != null && clip.mask() != null;
    }

    /** Constant clips contribute no recording hash, because all disconnected sensors look alike. */
    public Sequence toSequence(Map<String, Clip> clips, String duplicateGroup) {
        return new Sequence(
                name,
                actor,
                label,
                tags,
                clips,
                views.values().stream()
                        .filter(clip -> !clip.still())
                        .map(StoredClip::featuresHash)
                        .collect(Collectors.toSet()),
                duplicateGroup);
    }
}
