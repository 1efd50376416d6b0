package dev.polyview.service.errors;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;

/** A rate or queue limit is exceeded. The same request can succeed later. */
public final class OverloadException extends ServiceException {
    @FormatMethod
    public OverloadException(String format, Object... arguments) {
        super(String.format(Locale.ROOT, format, arguments));
    }
}
