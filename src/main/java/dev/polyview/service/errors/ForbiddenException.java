package dev.polyview.service.errors;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;

/** The caller is authenticated, but lacks a required scope or access to the resource. */
public final class ForbiddenException extends ServiceException {
    @FormatMethod
    public ForbiddenException(String format, Object... arguments) {
        super(String.format(Locale.ROOT, format, arguments));
    }
}
