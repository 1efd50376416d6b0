package dev.polyview.service.imports;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.annotation.Manifest;
import dev.polyview.service.naming.NameRules;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads actors, labels and views from paths, by a pattern such as {@code {actor}/{label}_{take}_{view}.mp4}. */
final class PathPattern {
    private static final String DEFAULT_VIEW = "main";
    private static final int MAX_TOKENS = 40;

    /** The limit for one path. Only a name with hundreds of separators has more possible matches. */
    private static final int MAX_BACKTRACKING_STEPS = 20_000;

    private static final Pattern TOKEN = Pattern.compile("\\{(?<field>[A-Za-z][\\w-]*)}|\\*+|[^{}*]+");

    /** A placeholder, a wildcard (a field with the text "*"), or literal text. */
    private record Token(String text, boolean isField) {}

    private final List<Token> tokens = new ArrayList<>();
    /** The pattern's array or sheet selector, such as "#joints", which is appended to each matched path. */
    private final String selectorSuffix;

    private final long directoryDepth;
    private final String normalizedPattern;

    PathPattern(String input) {
        normalizedPattern = Normalizer.normalize(NameRules.validateName("pattern", input), Normalizer.Form.NFC)
                .replace('\\', '/')
                .replaceAll("^(\\.?/)+|/+$", "");
        String pattern = MediaFile.parseFileName(normalizedPattern);
        selectorSuffix = normalizedPattern.substring(pattern.length());
        directoryDepth = pattern.chars().filter(character -> character == '/').count();
        TOKEN.matcher(pattern)
                .results()
                .forEach(token -> tokens.add(
                        token.group("field") != null
                                ? new Token(token.group("field").toLowerCase(Locale.ROOT), true)
                                : token.group().startsWith("*")
                                        ? new Token("*", true)
                                        : new Token(token.group(), false)));
        if (!TOKEN.matcher(pattern).replaceAll("").isEmpty() || tokens.size() > MAX_TOKENS) {
            throw new BadInputException(
                    "pattern must have a form like {actor}/{label}_{take}_{view}.mp4, with at most %d placeholders and literals",
                    MAX_TOKENS);
        }
        if (!tokens.containsAll(List.of(new Token("actor", true), new Token("label", true)))) {
            throw new BadInputException(
                    "the pattern needs {actor} and {label}, as in {actor}/{label}_{take}_{view}.mp4");
        }
    }

    /** Matches the pattern against the end of each path, so enclosing directories are ignored. */
    Manifest createManifest(List<String> paths) {
        Map<String, List<Map<String, String>>> matchesByPath = new LinkedHashMap<>();
        paths.forEach(path -> matchesByPath.put(path, matchPath(path)));
        Set<Map.Entry<String, String>> unambiguousValues = matchesByPath.values().stream()
                .filter(matches -> matches.size() == 1)
                .flatMap(matches -> matches.getFirst().entrySet().stream())
                .collect(Collectors.toSet());
        List<Manifest.Row> rows = new ArrayList<>();
        List<String> errors = new ArrayList<>();
        matchesByPath.forEach((path, matches) -> {
            // Ambiguous paths prefer values from unambiguous ones: after "ann_wave", the actor of "ann_sit_down" is
            // "ann".
            List<Map<String, String>> bestMatches = selectBest(
                    matches,
                    fields -> fields.entrySet().stream()
                            .filter(unambiguousValues::contains)
                            .count());
            if (bestMatches.size() == 1) {
                rows.add(toRow(rows.size() + 1, path, bestMatches.getFirst()));
            } else if (!bestMatches.isEmpty()) {
                errors.add("%s: the pattern is ambiguous, matching both %s and %s; add literal text to the pattern"
                        .formatted(path, bestMatches.get(0), bestMatches.get(1)));
            }
        });
        if (rows.isEmpty() && errors.isEmpty()) {
            errors.add("the pattern matches none of the archive's files, such as "
                    + paths.reversed().stream().limit(3).toList());
        }
        return new Manifest(rows, errors);
    }

    /** Returns the possible field values for a path. It prefers a {take} such as "3", and then one such as "t3". */
    private List<Map<String, String>> matchPath(String path) {
        int start = path.length();
        for (long level = 0; level <= directoryDepth; level++) {
            start = path.lastIndexOf('/', start - 1);
        }
        Set<Map<String, String>> matches = new LinkedHashSet<>();
        matchTokens(path.substring(start + 1), 0, new LinkedHashMap<>(), matches, new int[] {MAX_BACKTRACKING_STEPS});
        return selectBest(List.copyOf(matches), fields -> {
            String take = fields.getOrDefault("take", "");
            return take.matches("\\d+") ? 2 : take.matches("\\p{L}+\\d+") ? 1 : 0;
        });
    }

    private void matchTokens(
            String remainder,
            int tokenIndex,
            Map<String, String> fields,
            Set<Map<String, String>> matches,
            int[] remainingSteps) {
        if (tokenIndex == tokens.size()) {
            if (remainder.isEmpty()) {
                matches.add(fields);
            }
            return;
        }
        Token token = tokens.get(tokenIndex);
        String literal = token.isField ? fields.get(token.text) : token.text;
        if (literal != null) {
            if (remainder.regionMatches(true, 0, literal, 0, literal.length())) {
                matchTokens(remainder.substring(literal.length()), tokenIndex + 1, fields, matches, remainingSteps);
            }
            return;
        }
        boolean isWildcard = token.text.equals("*");
        int maxLength = remainder.contains("/") ? remainder.indexOf('/') : remainder.length();
        for (int length = isWildcard ? 0 : 1; length <= maxLength && remainingSteps[0]-- > 0; length++) {
            Map<String, String> extendedFields = new LinkedHashMap<>(fields);
            if (!isWildcard) {
                extendedFields.put(token.text, remainder.substring(0, length));
            }
            matchTokens(remainder.substring(length), tokenIndex + 1, extendedFields, matches, remainingSteps);
        }
    }

    private static List<Map<String, String>> selectBest(
            List<Map<String, String>> matches, ToLongFunction<Map<String, String>> score) {
        long maxScore = matches.stream().mapToLong(score).max().orElse(0);
        return matches.stream()
                .filter(fields -> score.applyAsLong(fields) == maxScore)
                .toList();
    }

    private Manifest.Row toRow(int lineNumber, String path, Map<String, String> fields) {
        Map<String, String> tags = new LinkedHashMap<>(fields);
        String view = requireNonNullElse(tags.remove("view"), DEFAULT_VIEW);
        String sequence = tags.getOrDefault("sequence", String.join("-", tags.values()));
        tags.remove("sequence");
        String actor = requireNonNull(tags.remove("actor"));
        String label = requireNonNull(tags.remove("label"));
        return new Manifest.Row(
                lineNumber,
                sequence,
                actor,
                label,
                view,
                path + selectorSuffix,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                tags);
    }

    @Override
    public String toString() {
        return normalizedPattern;
    }
}
