package dev.polyview.service.naming;

import dev.polyview.engine.BadInputException;
import java.text.Normalizer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Validates and normalises user-chosen names. */
public final class NameRules {
    /** The pattern for names that appear in paths: those of datasets, projections, models and keys. */
    public static final String RESOURCE_NAME_PATTERN = "[A-Za-z0-9][A-Za-z0-9._-]{0,99}";

    public static final String RESOURCE_NAME_MESSAGE =
            "must be 1 to 100 letters, digits, dots, hyphens and underscores, and start with a letter or digit";

    private static final int MAX_NAME_LENGTH = 500;
    private static final Pattern WHITESPACE = Pattern.compile("[\\s\\p{Z}]+");
    private static final Pattern FORMAT_CHARACTERS = Pattern.compile("\\p{Cf}");

    private static final Pattern WORD_SEPARATOR = Pattern.compile("(?<=\\p{L})[ _-]+(?=[\\p{L}\\p{N}])");

    private NameRules() {}

    /** Returns the stripped value, which must be one non-blank line. {@code field} names it in the error message. */
    public static String validateName(String field, @Nullable String value) {
        if (value == null || value.isBlank()) {
            throw new BadInputException("%s is required", field);
        }
        String text = value.strip();
        if (text.length() > MAX_NAME_LENGTH || text.chars().anyMatch(Character::isISOControl)) {
            throw new BadInputException("%s must be one line of at most %d characters", field, MAX_NAME_LENGTH);
        }
        return text;
    }

    /** Returns a comparison key that ignores case, spacing, invisible characters and Unicode normalisation form. */
    public static String normalizeName(String name) {
        String visible = FORMAT_CHARACTERS
                .matcher(Normalizer.normalize(name, Normalizer.Form.NFKC))
                .replaceAll("");
        return WHITESPACE
                .matcher(visible)
                .replaceAll(" ")
                .strip()
                .toUpperCase(Locale.ROOT)
                .toLowerCase(Locale.ROOT);
    }

    /** Returns a key that is equal for "Sit down", "sit_down" and "SitDown", but not for "1" and "-1". */
    public static String normalizeLabel(String label) {
        return WORD_SEPARATOR.matcher(normalizeName(label)).replaceAll("");
    }

    /** Returns each group of two or more distinct labels that {@link #normalizeLabel} makes equal. */
    public static List<List<String>> groupSimilarLabels(List<String> labels) {
        return labels.stream()
                .distinct()
                .collect(Collectors.groupingBy(NameRules::normalizeLabel, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(group -> group.size() > 1)
                .toList();
    }
}
