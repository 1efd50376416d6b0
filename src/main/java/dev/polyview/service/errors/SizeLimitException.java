package dev.polyview.service.errors;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;

/** A request body or an uploaded archive exceeds its maximum size, or needs more memory than the service has. */
public final class SizeLimitException extends ServiceException {
    @FormatMethod
    public SizeLimitException(String format, Object... arguments) {
        super(String.format(Locale.ROOT, format, arguments));
    }
}
