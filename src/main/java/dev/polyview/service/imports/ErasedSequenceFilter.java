package dev.polyview.service.imports;

import static java.util.Objects.requireNonNull;

import dev.polyview.service.retention.ErasedActorService;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Keeps an erased actor out of a dataset, under the same name or with the same recordings. */
final class ErasedSequenceFilter {
    private ErasedSequenceFilter() {}

    /**
     * Returns the sequences that may be imported. A long recording may also show other people. Their sequences are kept
     * if the dataset still uses the file, or if this import assigns other parts of it to the erased actor.
     */
    static List<StagedSequence> removeErased(
            List<StagedSequence> incoming,
            ErasedActorService.ErasedContent erased,
            Supplier<List<String>> storedFileHashes) {
        if (erased.hashes().isEmpty()) {
            return incoming;
        }
        Map<Boolean, List<StagedSequence>> byErasedName = incoming.stream()
                .collect(Collectors.partitioningBy(sequence -> erased.containsActor(sequence.actor())));
        Set<String> sharedFileHashes = new HashSet<>(storedFileHashes.get());
        requireNonNull(byErasedName.get(true)).stream()
                .flatMap(StagedSequence::streamClips)
                .filter(clip -> clip.span().start() != null || clip.span().end() != null)
                .forEach(clip -> sharedFileHashes.add(clip.sha256()));
        return requireNonNull(byErasedName.get(false)).stream()
                .filter(sequence -> sequence.streamClips()
                        .noneMatch(clip -> erased.containsRecording(clip) && !sharedFileHashes.contains(clip.sha256())))
                .toList();
    }
}
