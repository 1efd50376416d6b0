package dev.polyview.engine.io.table;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.MessageText;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The role of a table column, inferred from its name.
 *
 * @param ticksPerSecond the number of column units in one second (1000 for "ms"), or empty if the name has no time unit
 */
public record ColumnRole(Kind kind, OptionalDouble ticksPerSecond) {
    /**
     * The kinds of column, in matching order. Each pattern is matched against the words of the name, converted to lower
     * case and concatenated without the time unit.
     */
    enum Kind {
        /** A label, id or comment, which would leak the ground truth, unless its values are those of a signal. */
        POSSIBLE_LABEL(
                "(label|class|activity|action|gesture|actor|subject|sequence)(id|name)?|(note|comment|remark)s?"),
        /** An empty name, or pandas' placeholder such as "Unnamed: 0". */
        UNNAMED("(unnamed\\d+)?"),
        TIME("time|date|datetime|elapsed|elapsedtime|timeelapsed|.*timestamp.*"),
        FRAME("frames?|frameid|(frame|sample|packet)(no|nr|num|number|idx|index|count|counter)"),
        /** A timestamp or a feature, depending on the values: "t" can be a temperature, and "stride time" a feature. */
        POSSIBLE_TIME("t|ts|epoch|zeit|.*time.*"),
        /** A frame number or a feature, depending on the values: "index" can be a finger. */
        POSSIBLE_FRAME("index|idx|samples?|sampleid|row|counter|id|no|nr|i|n"),
        FEATURE(".*");

        private final Pattern pattern;

        Kind(String regex) {
            this.pattern = Pattern.compile(regex);
        }
    }

    private static final Pattern CAMEL_CASE_BOUNDARY = Pattern.compile("(?<=\\p{Ll}{2})(?=\\p{Lu})");
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");

    /** A name that consists only of a time unit is ambiguous up to this length ("ms"), unlike "seconds". */
    private static final int MAX_ABBREVIATION_LENGTH = 4;

    static ColumnRole of(String name) {
        String spacedName = CAMEL_CASE_BOUNDARY.matcher(name).replaceAll(" ").toLowerCase(Locale.ROOT);
        StringBuilder nonUnitWords = new StringBuilder();
        OptionalDouble ticksPerSecond = OptionalDouble.empty();
        for (String word :
                WORD.matcher(spacedName).results().map(MatchResult::group).toList()) {
            OptionalDouble parsedUnit = parseTimeUnit(word);
            if (parsedUnit.isPresent()) {
                ticksPerSecond = parsedUnit;
            } else {
                nonUnitWords.append(word);
            }
        }
        if (nonUnitWords.isEmpty() && ticksPerSecond.isPresent()) {
            return new ColumnRole(
                    name.length() > MAX_ABBREVIATION_LENGTH ? Kind.TIME : Kind.POSSIBLE_TIME, ticksPerSecond);
        }
        // A name that consists only of symbols, such as "%", must not match UNNAMED.
        String normalizedName = nonUnitWords.isEmpty() ? name : nonUnitWords.toString();
        Kind kind = Arrays.stream(Kind.values())
                .filter(candidate -> candidate.pattern.matcher(normalizedName).matches())
                .findFirst()
                .orElseThrow();
        return new ColumnRole(kind, ticksPerSecond);
    }

    /** Returns whether a column with this name is a feature only in the files where its values are a signal. */
    public static boolean isLabelName(String name) {
        return of(name).kind == Kind.POSSIBLE_LABEL;
    }

    /** Returns whether {@code names} is 0, 1, 2, ..., the default column names of pandas. */
    static boolean areDefaultNames(List<String> names) {
        return IntStream.range(0, names.size()).allMatch(i -> names.get(i).equals(Integer.toString(i)));
    }

    /** Rejects duplicate non-empty column names, ignoring case. */
    public static void requireDistinctNames(List<String> names) {
        Set<String> lowerCaseNames = new HashSet<>();
        for (String name : names) {
            if (!name.isEmpty() && !lowerCaseNames.add(name.toLowerCase(Locale.ROOT))) {
                throw new BadInputException(
                        "duplicate column name %s; column names must be unique", MessageText.quote(name));
            }
        }
    }

    private static OptionalDouble parseTimeUnit(String word) {
        return switch (word) {
            case "min", "minutes" -> OptionalDouble.of(1.0 / 60);
            case "s", "sec", "secs", "second", "seconds" -> OptionalDouble.of(1);
            case "ms", "msec", "millis", "millisecond", "milliseconds" -> OptionalDouble.of(1e3);
            case "us", "µs", "μs", "usec", "micros", "microsecond", "microseconds" -> OptionalDouble.of(1e6);
            case "ns", "nsec", "nanos", "nanosecond", "nanoseconds" -> OptionalDouble.of(1e9);
            default -> OptionalDouble.empty();
        };
    }
}
