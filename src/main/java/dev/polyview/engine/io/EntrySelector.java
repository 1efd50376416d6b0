package dev.polyview.engine.io;

import dev.polyview.engine.BadInputException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Selects one of the named entries (arrays or worksheets) of a file, and lists the candidates in error messages. */
public final class EntrySelector {
    private static final int MAX_LISTED_NAMES = 12;

    private EntrySelector() {}

    /**
     * Returns the entry whose dotted path equals {@code name}, or otherwise the only entry whose path ends with {@code
     * "." + name}.
     *
     * @param entryType the noun for an entry in the error message, such as "sheet"
     * @throws BadInputException if no entry or more than one entry matches
     */
    public static <T> T selectByName(String name, String entryType, List<T> entries, Function<T, String> getPath) {
        List<T> matches = filterOrAll(
                entries.stream()
                        .filter(entry -> ("." + getPath.apply(entry)).endsWith("." + name))
                        .toList(),
                entry -> getPath.apply(entry).equals(name));
        if (matches.size() != 1) {
            throw new BadInputException(
                    "%s %s is named %s; append #NAME to the file name, where NAME is one of %s",
                    matches.isEmpty() ? "no" : "more than one",
                    entryType,
                    MessageText.quote(name),
                    formatNames(matches.isEmpty() ? entries : matches, getPath));
        }
        return matches.getFirst();
    }

    /** Formats the quoted names as a comma-separated list, abbreviated after {@value #MAX_LISTED_NAMES} names. */
    public static <T> String formatNames(List<T> entries, Function<T, String> getName) {
        String names = entries.stream()
                .limit(MAX_LISTED_NAMES)
                .map(getName)
                .map(MessageText::quote)
                .collect(Collectors.joining(", "));
        return entries.size() > MAX_LISTED_NAMES
                ? names + " and " + (entries.size() - MAX_LISTED_NAMES) + " more"
                : names;
    }

    /** Returns the entries that match {@code predicate}, or all entries if none matches. */
    public static <T> List<T> filterOrAll(List<T> entries, Predicate<T> predicate) {
        List<T> matches = entries.stream().filter(predicate).toList();
        return matches.isEmpty() ? entries : matches;
    }
}
