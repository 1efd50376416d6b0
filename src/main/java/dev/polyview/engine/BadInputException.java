package dev.polyview.engine;

import com.google.errorprone.annotations.FormatMethod;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Invalid user input. The message is shown to the user, and a retry of the same input cannot succeed. */
public final class BadInputException extends RuntimeException {
    private static final int MAX_CAUSES_IN_MESSAGE = 5;

    private final List<String> causes;

    @FormatMethod
    public BadInputException(String format, @Nullable Object... arguments) {
        this(List.of(String.format(Locale.ROOT, format, arguments)));
    }

    /** Reports several validation errors at once. */
    public BadInputException(List<String> causes) {
        super(summarize(causes));
        this.causes = List.copyOf(causes);
    }

    public List<String> causes() {
        return causes;
    }

    /** Returns a copy in which each cause is prefixed with a location, such as a file, row or view. */
    public BadInputException withLocation(String location) {
        return new BadInputException(
                causes.stream().map(cause -> location + ": " + cause).toList());
    }

    /** Joins the first causes into one message, and counts the rest. */
    public static String summarize(List<String> causes) {
        int shownCount = Math.min(causes.size(), MAX_CAUSES_IN_MESSAGE);
        String summary = String.join("; ", causes.subList(0, shownCount));
        return shownCount == causes.size() ? summary : summary + "; and " + (causes.size() - shownCount) + " more";
    }
}
