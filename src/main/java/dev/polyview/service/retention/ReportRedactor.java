package dev.polyview.service.retention;

import dev.polyview.service.naming.NameRules;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Replaces an actor's name, and the names of the actor's sequences, with pseudonyms in JSON reports. Metrics are unchanged. */
final class ReportRedactor {
    private static final Set<String> ACTOR_KEYS = Set.of("actor", "actors", "excludeActors", "testActors");
    private static final Set<String> SEQUENCE_KEYS = Set.of("sequence", "sequences");

    /** The messages, and the names of folds and of a dry run's sequences. */
    private static final Set<String> TEXT_KEYS = Set.of("warnings", "reasons", "name");

    /** The errors and lists that may contain file paths. */
    private static final Set<String> PATH_KEYS = Set.of("problems", "unusedFiles", "detail", "causes");

    private final String normalizedActor;
    private final String pseudonym;
    private final Set<String> actorSpellings = new HashSet<>();
    private final Map<String, String> pseudonymsBySequence = new HashMap<>();

    ReportRedactor(String actor, List<String> sequenceNames, String pseudonym) {
        normalizedActor = NameRules.normalizeName(actor);
        this.pseudonym = pseudonym;
        actorSpellings.add(actor);
        sequenceNames.forEach(this::addSequence);
    }

    /** Returns the changed report, or empty if it does not name the actor. */
    Optional<String> redact(String json) {
        JsonNode report = JsonMapper.shared().readTree(json);
        // A report may name sequences that were deleted before the erasure, and other spellings of the actor.
        for (JsonNode row : report.findParents("actor")) {
            if (isActor(row.path("actor").asString(""))) {
                actorSpellings.add(row.path("actor").asString());
                Stream.of("sequence", "name")
                        .filter(row::has)
                        .forEach(key -> addSequence(row.path(key).asString()));
                row.optional("files").ifPresent(files -> files.asObject().removeAll());
            }
        }
        String names = Stream.concat(actorSpellings.stream(), pseudonymsBySequence.keySet().stream())
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(Pattern::quote)
                .collect(Collectors.joining("|"));
        // In a message, a name is quoted or is an element of a list.
        Pattern nameInText = Pattern.compile("(?<=^|['\\[]|, )(?:" + names + ")(?=$|['\\],])");
        Pattern nameInPath = Pattern.compile("(?iu)(?<![\\p{L}\\p{N}])(?:" + names + ")(?![\\p{L}\\p{N}])");
        JsonNode redacted = redactValue("", report, nameInText, nameInPath);
        return redacted.equals(report) ? Optional.empty() : Optional.of(redacted.toString());
    }

    /** The elements of an array have the array's {@code key}. */
    private JsonNode redactValue(String key, JsonNode value, Pattern nameInText, Pattern nameInPath) {
        if (value.isObject()) {
            ObjectNode copy = value.asObject().objectNode();
            value.forEachEntry(
                    (childKey, child) -> copy.set(childKey, redactValue(childKey, child, nameInText, nameInPath)));
            return copy;
        }
        if (value.isArray()) {
            return value.asArray()
                    .arrayNode()
                    .addAll(value.valueStream()
                            .map(element -> redactValue(key, element, nameInText, nameInPath))
                            .toList());
        }
        if (!value.isString()) {
            return value;
        }
        String text = value.asString();
        if (TEXT_KEYS.contains(key) || PATH_KEYS.contains(key)) {
            return StringNode.valueOf((TEXT_KEYS.contains(key) ? nameInText : nameInPath)
                    .matcher(text)
                    .replaceAll(name -> pseudonymsBySequence.getOrDefault(name.group(), pseudonym)));
        }
        if (SEQUENCE_KEYS.contains(key)) {
            return StringNode.valueOf(pseudonymsBySequence.getOrDefault(text, text));
        }
        return ACTOR_KEYS.contains(key) && isActor(text) ? StringNode.valueOf(pseudonym) : value;
    }

    private boolean isActor(String name) {
        return NameRules.normalizeName(name).equals(normalizedActor);
    }

    private void addSequence(String name) {
        pseudonymsBySequence.putIfAbsent(name, pseudonym + "-" + (pseudonymsBySequence.size() + 1));
    }
}
