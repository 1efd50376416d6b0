package dev.polyview.service.retention;

import dev.polyview.service.datasets.Lineage;
import dev.polyview.service.datasets.StoredClip;
import dev.polyview.service.errors.ForbiddenException;
import dev.polyview.service.security.Caller;
import dev.polyview.service.security.Scope;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;

/** Tells imports which actors and recordings were erased from a dataset, and lets an admin restore them. */
@Service
public class ErasedActorService {
    private final ErasureRepository erasures;

    ErasedActorService(ErasureRepository erasures) {
        this.erasures = erasures;
    }

    /** The erased data of a dataset. {@code hashes} has the {@link Lineage} fingerprints of the erased names, and the hashes of the erased files and features */
    public record ErasedContent(String dataset, Set<String> hashes) {
        public boolean containsActor(String actor) {
            return hashes.contains(Lineage.ofActorName(dataset, actor));
        }

        public boolean containsRecording(StoredClip clip) {
            return hashes.contains(clip.sha256()) || hashes.contains(clip.featuresHash());
        }
    }

    /** Returns the erasures that restoring these actors lifts. An erasure after this call is not among them. */
    public List<UUID> findErasuresToLift(Caller caller, String dataset, List<String> actors) {
        if (actors.isEmpty()) {
            return List.of();
        }
        if (!caller.hasScope(Scope.ADMIN)) {
            throw new ForbiddenException("restoreActors requires the scope %s", Scope.ADMIN);
        }
        Set<String> nameFingerprints = actors.stream()
                .map(actor -> Lineage.ofActorName(dataset, actor))
                .collect(Collectors.toSet());
        return erasures.findUnrestored(dataset).entrySet().stream()
                .filter(erasure -> nameFingerprints.contains(
                        erasure.getValue().fingerprints().getFirst()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The caller must hold the dataset's row lock, which an erasure also takes. */
    public ErasedContent findErasedContent(String dataset, List<UUID> liftedErasureIds) {
        Map<UUID, ErasureRepository.Entry> entries = erasures.findUnrestored(dataset);
        liftedErasureIds.forEach(entries::remove);
        return new ErasedContent(
                dataset,
                entries.values().stream()
                        .flatMap(entry -> Stream.concat(entry.fingerprints().stream(), entry.fileHashes().stream()))
                        .collect(Collectors.toSet()));
    }

    public void liftErasures(List<UUID> erasureIds) {
        if (!erasureIds.isEmpty()) {
            erasures.markRestored(erasureIds);
        }
    }
}
