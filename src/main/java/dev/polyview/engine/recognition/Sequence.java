package dev.polyview.engine.recognition;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceDescriptors;
import dev.polyview.engine.descriptor.SequenceResampler;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * One performance of one action by one actor, with a clip for each view that recorded it.
 *
 * @param recordingHashes the hashes of the clips' frame features, which identify a model's training data under any
 *     name
 * @param duplicateGroup a name that this sequence shares with its copies, and with no other sequence
 */
public record Sequence(
        String name,
        String actor,
        String label,
        Map<String, String> tags,
        Map<String, Clip> clips,
        Set<String> recordingHashes,
        String duplicateGroup) {
    public Sequence(String name, String actor, String label, Map<String, Clip> clips) {
        this(name, actor, label, Map.of(), clips, Set.of(), name);
    }

    public Sequence withOnlyViews(Set<String> views) {
        Map<String, Clip> selected = new HashMap<>(clips);
        selected.keySet().retainAll(views);
        return new Sequence(name, actor, label, tags, selected, recordingHashes, duplicateGroup);
    }

    public SequenceDescriptors computeDescriptors(InputSchema schema) {
        try {
            return new SequenceResampler(schema, clips).computeDescriptors();
        } catch (BadInputException exception) {
            throw exception.withLocation("sequence '" + name + "'");
        }
    }
}
