package dev.polyview.service.datasets;

import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.Projection;
import dev.polyview.service.naming.NameRules;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Computes the fingerprints by which an erasure finds the models and projections that were trained on an actor. There
 * are three kinds. A recording's feature hash matches under any name and in any dataset. The hash of the actor's name
 * matches after the recordings are deleted. A projection's fingerprint links it to the models that reuse it.
 */
public final class Lineage {
    /** A model version or projection whose lineage contains one of the requested fingerprints. */
    public record Match(UUID id, String name, Instant trainedAt) {}

    /** The prefix of the fingerprint that identifies a projection. */
    public static final String PROJECTION_PREFIX = "projection:";

    private Lineage() {}

    public static List<String> of(String dataset, Projection projection) {
        String projectionFingerprint =
                PROJECTION_PREFIX + DigestUtils.sha256Hex(projection.actors() + " " + projection.recordingHashes());
        return Stream.concat(
                        Stream.of(projectionFingerprint),
                        ofTrainingData(dataset, projection.actors(), projection.recordingHashes()))
                .toList();
    }

    public static List<String> of(String dataset, Model model) {
        return Stream.concat(
                        of(dataset, model.projection()).stream(),
                        ofTrainingData(dataset, model.actors(), model.recordingHashes()))
                .distinct()
                .toList();
    }

    public static String ofActorName(String dataset, String actor) {
        return DigestUtils.sha256Hex(dataset + "/" + NameRules.normalizeName(actor));
    }

    private static Stream<String> ofTrainingData(String dataset, List<String> actors, List<String> recordingHashes) {
        return Stream.concat(actors.stream().map(actor -> ofActorName(dataset, actor)), recordingHashes.stream());
    }
}
