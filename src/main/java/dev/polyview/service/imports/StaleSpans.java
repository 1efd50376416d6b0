package dev.polyview.service.imports;

import dev.polyview.service.datasets.StoredClip;
import dev.polyview.service.datasets.StoredSequence;
import dev.polyview.service.naming.NameRules;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The stored sequences that earlier frame labels cut from a recording, and that its new frame labels do not produce.
 *
 * @param overlapping those that share frames with a new sequence, and so contradict it
 */
record StaleSpans(List<StoredSequence> all, List<StoredSequence> overlapping) {
    static StaleSpans find(
            List<StoredSequence> stored, List<StagedSequence> incoming, Set<String> splitRecordingNames) {
        Map<String, NavigableMap<Long, StagedSequence>> spansByRecording = new HashMap<>();
        for (StagedSequence sequence : incoming) {
            SpanName.parse(sequence.name())
                    .filter(name -> splitRecordingNames.contains(name.recording()))
                    .ifPresent(name -> spansByRecording
                            .computeIfAbsent(name.recording(), _ -> new TreeMap<>())
                            .put(name.firstFrame(), sequence));
        }
        StaleSpans stale = new StaleSpans(new ArrayList<>(), new ArrayList<>());
        for (StoredSequence sequence : stored) {
            SpanName.parse(sequence.name()).ifPresent(name -> {
                NavigableMap<Long, StagedSequence> spans = spansByRecording.get(name.recording());
                if (spans != null
                        && !spans.containsKey(name.firstFrame())
                        && isSpanOfSameRecording(sequence, spans.firstEntry().getValue())) {
                    stale.all.add(sequence);
                    if (Stream.of(spans.floorEntry(name.firstFrame()), spans.ceilingEntry(name.firstFrame()))
                            .anyMatch(neighbor -> neighbor != null && overlaps(sequence, neighbor.getValue()))) {
                        stale.overlapping.add(sequence);
                    }
                }
            });
        }
        return stale;
    }

    /** A user may have given an unrelated sequence a name of the same form. The correction may also change the actor or the files. */
    private static boolean isSpanOfSameRecording(StoredSequence stored, StagedSequence span) {
        Collection<StoredClip> clips = stored.views().values();
        return clips.stream()
                        .allMatch(clip ->
                                clip.span().start() != null && clip.span().end() != null)
                && (NameRules.normalizeName(stored.actor()).equals(NameRules.normalizeName(span.actor()))
                        || clips.stream()
                                .anyMatch(clip -> span.streamClips()
                                        .anyMatch(other -> other.sha256().equals(clip.sha256()))));
    }

    private static boolean overlaps(StoredSequence stored, StagedSequence span) {
        return span.views().entrySet().stream().anyMatch(view -> {
            StoredClip clip = stored.views().get(view.getKey());
            return clip != null && clip.span().overlaps(view.getValue().clip().span());
        });
    }
}
