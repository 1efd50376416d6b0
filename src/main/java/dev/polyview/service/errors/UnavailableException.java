package dev.polyview.service.errors;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;

/** The service lacks memory or disk space at present. The same request can succeed later. */
public final class UnavailableException extends ServiceException {
    @FormatMethod
    public UnavailableException(String format, Object... arguments) {
        super(String.format(Locale.ROOT, format, arguments));
    }
}
