package dev.polyview.engine.io.text;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.io.MessageText;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses the textual timestamps of one column, in row order: date-times, times of day and elapsed times. It is
 * stateful, because each timestamp is resolved relative to the previous one.
 */
public final class TimestampParser {
    private static final double SECONDS_PER_DAY = 86_400;
    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
    private static final String MONTH = "(?:" + String.join("|", MONTHS) + ")[a-z]*";
    private static final String DATE =
            "(?:\\d{4}(?:[-/.]\\d\\d?){2}|(?:\\d\\d?[-/.]){2}\\d\\d(?:\\d\\d)?|\\d\\d?[-. /]{1,2}" + MONTH
                    + "[-., /]{1,2}\\d\\d(?:\\d\\d)?|" + MONTH + "\\.? \\d\\d?,? \\d{4})";
    private static final String WEEKDAY = "(?:[a-z]{3,9},? )??";

    /**
     * Matches a supported timestamp. A time without hours must have a fraction, because 10:30 can mean either hh:mm or
     * mm:ss. The prefix "0 days" is how pandas formats a Timedelta.
     */
    private static final Pattern TIMESTAMP =
            Pattern.compile("(?i)(?:" + WEEKDAY + "(?<date>" + DATE + ")[T,_ ]+|0 days )?"
                    + "(?:(?<hours>\\d{1,3}):|(?=[^:]*:\\d\\d[.,]))(?<minutes>[0-5]?\\d):(?<seconds>[0-5]\\d(?:[.,]\\d+|:\\d{3})?)"
                    + "\\h?(?<meridiem>[AP]M)? ?(?:Z|UTC|GMT)?(?<offset>[-+]\\d\\d(?::?\\d\\d)?)?");

    private static final Pattern DATE_ONLY = Pattern.compile("(?i)" + DATE);
    private static final Pattern TIMESTAMP_LIKE =
            Pattern.compile("(?i)(?:" + WEEKDAY + DATE + "[T,_ ]+|0 days )?\\d+:\\d\\d.*");
    private static final Pattern DATE_FIELD = Pattern.compile("\\d+|[A-Za-z]+");

    private double previousDayFirstSeconds = Double.NaN;
    private double previousMonthFirstSeconds = Double.NaN;
    private double previousSeconds = Double.NaN;

    /** Returns whether {@code cell} looks like a date or a time, including unsupported formats. */
    public static boolean isTimestampLike(String cell) {
        return isDateOnly(cell) || TIMESTAMP_LIKE.matcher(cell).matches();
    }

    /**
     * Returns whether {@code cell} is a date without a time. Such a value does not distinguish consecutive frames, so
     * its day and month order is never resolved.
     */
    public static boolean isDateOnly(String cell) {
        return DATE_ONLY.matcher(cell).matches();
    }

    /** Returns the error message for a cell that {@link #parseNext} cannot parse. */
    public static String describeError(String cell) {
        return MessageText.quote(cell)
                + " is not in a supported timestamp format; use 2024-03-01T10:00:00.250 or 10:00:00.250";
    }

    /**
     * Returns the timestamp in seconds since the Unix epoch (UTC unless the cell has an offset), or since 00:00:00 if
     * the cell has no date. Returns NaN if the cell cannot be parsed.
     *
     * <p>A date such as 03/04 is parsed both day-first and month-first, and the interpretation with the smaller
     * interval from the previous timestamp is used. The result can be off by whole days, but only the intervals matter.
     */
    public double parseNext(String cell) {
        Matcher matcher = TIMESTAMP.matcher(cell);
        if (!matcher.matches() || (matcher.group("date") != null && matcher.group("hours") == null)) {
            return Double.NaN;
        }
        double dayFirstSeconds = parseDateSeconds(matcher, true) + parseTimeOfDaySeconds(matcher);
        double monthFirstSeconds = parseDateSeconds(matcher, false) + parseTimeOfDaySeconds(matcher);
        double seconds = Double.isNaN(dayFirstSeconds) ? monthFirstSeconds : dayFirstSeconds;
        double stepSeconds = minByMagnitude(
                dayFirstSeconds - previousDayFirstSeconds, monthFirstSeconds - previousMonthFirstSeconds);
        if (matcher.group("date") == null && stepSeconds < -SECONDS_PER_DAY / 2 + 1) {
            // A time of day that decreases by about 12 hours or more has wrapped around at midnight.
            stepSeconds += SECONDS_PER_DAY;
        }
        previousDayFirstSeconds = dayFirstSeconds;
        previousMonthFirstSeconds = monthFirstSeconds;
        previousSeconds = Double.isNaN(stepSeconds)
                ? seconds
                : seconds + SECONDS_PER_DAY * Math.rint((previousSeconds + stepSeconds - seconds) / SECONDS_PER_DAY);
        return previousSeconds;
    }

    /** Returns the argument with the smaller absolute value, ignoring an argument that is NaN. */
    private static double minByMagnitude(double first, double second) {
        return Double.isNaN(first) || Math.abs(second) < Math.abs(first) ? second : first;
    }

    /** Returns the Unix time of the start of the matched date, 0 if there is no date, or NaN if it is invalid. */
    private static double parseDateSeconds(Matcher matcher, boolean isDayFirst) {
        if (matcher.group("date") == null) {
            return 0;
        }
        List<String> fields = DATE_FIELD
                .matcher(matcher.group("date"))
                .results()
                .map(MatchResult::group)
                .toList();
        boolean isYearFirst = fields.getFirst().matches("\\d{4}");
        int monthFieldIndex = Character.isLetter(fields.getFirst().charAt(0))
                ? 0
                : isYearFirst || isDayFirst || Character.isLetter(fields.get(1).charAt(0)) ? 1 : 0;
        int year = parseField(fields.get(isYearFirst ? 0 : 2));
        try {
            ZoneOffset offset = ZoneOffset.of(requireNonNullElse(matcher.group("offset"), "Z"));
            LocalDate date = LocalDate.of(
                    year < 100 ? 2000 + year : year,
                    parseField(fields.get(monthFieldIndex)),
                    parseField(fields.get(isYearFirst ? 2 : 1 - monthFieldIndex)));
            return (double) date.toEpochSecond(LocalTime.MIDNIGHT, offset);
        } catch (DateTimeException _) {
            return Double.NaN;
        }
    }

    private static double parseTimeOfDaySeconds(Matcher matcher) {
        int hours = parseField(requireNonNullElse(matcher.group("hours"), "0"));
        if (matcher.group("meridiem") != null) {
            hours = hours % 12 + (matcher.group("meridiem").equalsIgnoreCase("PM") ? 12 : 0);
        }
        return 3600 * hours
                + 60 * parseField(matcher.group("minutes"))
                + Double.parseDouble(matcher.group("seconds").replaceAll("[,:]", "."));
    }

    /** Parses a decimal integer, or an English month name as its number from 1 to 12. */
    private static int parseField(String field) {
        return Character.isDigit(field.charAt(0))
                ? Integer.parseInt(field)
                : MONTHS.indexOf(field.substring(0, 3).toLowerCase(Locale.ROOT)) + 1;
    }
}
