package dev.polyview.service.evaluations;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.FrameFeatures;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.Projection;
import dev.polyview.engine.recognition.Sequence;
import dev.polyview.engine.recognition.TrainingSet;
import dev.polyview.service.naming.NameRules;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** The overlap between a stored model's training data and a test set. */
@Schema(name = "Seen", description = "The test data that a stored model or its projection was trained on")
public record TrainingOverlap(
        List<String> actors,

        @Schema(description = "The test sequences that contain a training recording, under any name")
        List<String> sequences) {
    /** {@code copyFinder} returns the names of the sequences that are copies of the given recordings. */
    static TrainingOverlap find(Model model, TrainingSet testSet, UnaryOperator<Set<String>> copyFinder) {
        Projection projection = model.projection();
        Set<String> actors = Stream.concat(model.actors().stream(), projection.actors().stream())
                .map(NameRules::normalizeName)
                .collect(Collectors.toSet());
        Set<String> recordingHashes = Stream.concat(
                        model.recordingHashes().stream(), projection.recordingHashes().stream())
                .collect(Collectors.toSet());
        // The recording hashes in model formats 1 and 2 are those of features without a trailer.
        Set<FrameFeatures> featuresInOldModel = testSet.sequences().stream()
                .flatMap(sequence -> sequence.clips().values().stream())
                .map(Clip::features)
                .distinct()
                .filter(features -> features.getLengthWithoutTrailer() < features.bytes().length
                        && recordingHashes.contains(DigestUtils.sha256Hex(
                                Arrays.copyOf(features.bytes(), features.getLengthWithoutTrailer()))))
                .collect(Collectors.toSet());
        Set<String> copyNames = copyFinder.apply(recordingHashes);
        return new TrainingOverlap(
                testSet.actors().stream()
                        .filter(actor -> actors.contains(NameRules.normalizeName(actor)))
                        .toList(),
                testSet.sequences().stream()
                        .filter(sequence -> copyNames.contains(sequence.name())
                                || sequence.recordingHashes().stream().anyMatch(recordingHashes::contains)
                                || sequence.clips().values().stream()
                                        .map(Clip::features)
                                        .anyMatch(featuresInOldModel::contains))
                        .map(Sequence::name)
                        .toList());
    }

    List<String> createWarnings() {
        List<String> warnings = new ArrayList<>();
        if (!actors.isEmpty()) {
            warnings.add("The model was trained on the actors %s, so these metrics are optimistic.".formatted(actors));
        }
        if (!sequences.isEmpty()) {
            warnings.add(
                    "The model was trained on the recordings of %d test sequences, so these metrics are optimistic."
                            .formatted(sequences.size()));
        }
        return warnings;
    }
}
