package dev.polyview.service.datasets;

import dev.polyview.engine.BadInputException;
import dev.polyview.service.naming.NameRules;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Handles labels that differ only in case or spacing. They may be one action, or two, such as the letters a and A. */
public final class LabelSpellings {
    public enum Policy {
        REJECT,
        MERGE,
        KEEP;

        public static Policy parse(@Nullable String value) {
            return switch (value) {
                case null -> REJECT;
                case "merge" -> MERGE;
                case "keep" -> KEEP;
                default -> throw new BadInputException("similarLabels must be merge or keep, not '%s'", value);
            };
        }
    }

    private final Policy policy;
    private final Set<String> storedLabels;
    private final Map<String, String> firstSpellings = new HashMap<>();
    private final Set<String> errors = new LinkedHashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    /** {@code storedLabels} remain in the dataset. An earlier import has already accepted each of these spellings. */
    public LabelSpellings(List<String> storedLabels, Policy policy) {
        this.policy = policy;
        this.storedLabels = Set.copyOf(storedLabels);
        storedLabels.forEach(label -> firstSpellings.putIfAbsent(NameRules.normalizeLabel(label), label));
    }

    /** Returns the spelling to store. */
    public String resolveSpelling(String label) {
        String firstSpelling = firstSpellings.computeIfAbsent(NameRules.normalizeLabel(label), _ -> label);
        if (firstSpelling.equals(label) || storedLabels.contains(label) || policy == Policy.KEEP) {
            return label;
        }
        if (policy == Policy.MERGE) {
            warnings.add("The label '%s' is merged with '%s'.".formatted(label, firstSpelling));
            return firstSpelling;
        }
        errors.add(
                "the labels '%s' and '%s' differ only in case or spacing; use similarLabels=merge if they are one action, or similarLabels=keep if they are two (on the command line, --similar-labels)"
                        .formatted(firstSpelling, label));
        return label;
    }

    /** Returns an error for each rejected pair of spellings. */
    public List<String> getErrors() {
        return List.copyOf(errors);
    }

    public List<String> getWarnings() {
        return List.copyOf(warnings);
    }
}
