package dev.polyview.engine.io.text;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import dev.polyview.engine.io.MessageText;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses the numbers of one file, with decimal points or decimal commas. Only the file's other numbers show whether
 * {@code 1,234} means 1.234 or 1234, so call {@link #findAmbiguity} after parsing the last cell.
 */
public final class NumberParser {
    private static final Set<String> MISSING_VALUE_TOKENS = Set.of(
            "",
            "nan",
            "-nan",
            "na",
            "n/a",
            "#n/a",
            "<na>",
            "null",
            "none",
            "inf",
            "+inf",
            "-inf",
            "infinity",
            "-infinity");

    /** Matches a number whose only separator can be either a decimal or a thousands separator. */
    private static final Pattern AMBIGUOUS_NUMBER = Pattern.compile("[-+\u2212]?[1-9]\\d{0,2}[.,]\\d{3}");

    /** Matches a number with thousands separators. */
    private static final Pattern GROUPED_NUMBER = Pattern.compile("[-+]?\\d{1,3}([.,'\\h]\\d{3}){1,6}([.,]\\d+)?");

    private boolean hasDecimalComma;
    private @Nullable String ambiguousCommaMessage;
    private @Nullable String ambiguousPointMessage;

    /** Returns whether {@code cell} is empty or denotes a missing or non-finite value, such as {@code NA}. */
    public static boolean isMissing(String cell) {
        return MISSING_VALUE_TOKENS.contains(cell.toLowerCase(Locale.ROOT));
    }

    /** Returns whether {@code cell} is a number, including the unsupported form with thousands separators. */
    public static boolean isNumberLike(String cell) {
        return !Double.isNaN(parseOrNaN(cell)) || GROUPED_NUMBER.matcher(cell).matches();
    }

    /** Returns the error message for a cell that {@link #parse} cannot parse. */
    public static String describeError(String cell) {
        return MessageText.quote(cell)
                + (GROUPED_NUMBER.matcher(cell).matches()
                        ? " has thousands separators; save the numbers without them"
                        : " is not a number");
    }

    /**
     * Returns the value of {@code cell}, or NaN if it is not a number.
     *
     * @param location supplies the cell's location in the file for the ambiguity message
     */
    public double parse(String cell, Supplier<String> location) {
        double value = parseOrNaN(cell);
        if (Double.isNaN(value)) {
            return value;
        }
        if (cell.indexOf(',') < 0) {
            if (ambiguousPointMessage == null && hasAmbiguousSeparator(cell)) {
                ambiguousPointMessage = describeAmbiguity(cell, location);
            }
        } else if (!hasDecimalComma && !hasAmbiguousSeparator(cell)) {
            hasDecimalComma = true;
        } else if (ambiguousCommaMessage == null) {
            ambiguousCommaMessage = describeAmbiguity(cell, location);
        }
        return value;
    }

    /**
     * Returns an error message for the first parsed number whose separator can be a thousands separator. A comma is
     * ambiguous unless some number has an unambiguous decimal comma, in which case a point is ambiguous instead.
     */
    public Optional<String> findAmbiguity() {
        return Optional.ofNullable(hasDecimalComma ? ambiguousPointMessage : ambiguousCommaMessage);
    }

    private static boolean hasAmbiguousSeparator(String cell) {
        // Checking the separator's position first avoids the regular expression for most cells.
        int separatorIndex = cell.length() - 4;
        return separatorIndex > 0
                && !Character.isDigit(cell.charAt(separatorIndex))
                && AMBIGUOUS_NUMBER.matcher(cell).matches();
    }

    private static String describeAmbiguity(String cell, Supplier<String> location) {
        return location.get() + ": " + MessageText.quote(cell)
                + " is ambiguous: its separator can be a decimal or a thousands separator;"
                + " save all numbers with decimal points and no thousands separators";
    }

    /** Returns the value of {@code cell}, or NaN if it is not a number. A comma is read as a decimal comma. */
    public static double parseOrNaN(String cell) {
        // Java's type suffixes, as in 5f and 2d, are rejected.
        if (cell.isEmpty() || Character.isLetter(cell.charAt(cell.length() - 1))) {
            return Double.NaN;
        }
        try {
            return JavaDoubleParser.parseDouble(cell.replace(',', '.').replace('\u2212', '-'));
        } catch (NumberFormatException _) {
            return Double.NaN;
        }
    }
}
