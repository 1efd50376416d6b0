package dev.polyview.service.errors;

/** The key of a stream is missing, or is not valid any more. */
public final class UnauthenticatedException extends ServiceException {
    public UnauthenticatedException(String message) {
        super(message);
    }
}
