package dev.polyview.service.errors;

import com.google.errorprone.annotations.FormatMethod;
import dev.polyview.engine.BadInputException;
import java.util.List;
import java.util.Locale;

/** The request conflicts with the stored state. */
public final class ConflictException extends ServiceException {
    private final List<String> causes;

    @FormatMethod
    public ConflictException(String format, Object... arguments) {
        this(List.of(String.format(Locale.ROOT, format, arguments)));
    }

    public ConflictException(List<String> causes) {
        super(BadInputException.summarize(causes));
        this.causes = List.copyOf(causes);
    }

    public static ConflictException ofDuplicateName(String resourceType, String name) {
        return new ConflictException("%s '%s' already exists", resourceType, name);
    }

    List<String> causes() {
        return causes;
    }
}
