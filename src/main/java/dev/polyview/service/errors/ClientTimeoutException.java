package dev.polyview.service.errors;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;

/** The client of a stream did not send or read within a timeout. */
public final class ClientTimeoutException extends ServiceException {
    @FormatMethod
    public ClientTimeoutException(String format, Object... arguments) {
        super(String.format(Locale.ROOT, format, arguments));
    }
}
