package dev.polyview.service.errors;

/** A well-formed request or job that the service rejects. {@link Problem#from} maps each subclass to an HTTP status. */
public abstract sealed class ServiceException extends RuntimeException
        permits ClientTimeoutException,
                ConflictException,
                ForbiddenException,
                NotFoundException,
                OverloadException,
                SizeLimitException,
                UnauthenticatedException,
                UnavailableException {
    ServiceException(String message) {
        super(message);
    }
}
