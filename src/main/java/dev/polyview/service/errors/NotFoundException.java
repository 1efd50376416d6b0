package dev.polyview.service.errors;

/** The requested resource does not exist. */
public final class NotFoundException extends ServiceException {
    /** Creates the exception for a resource type, such as "dataset", and the requested name or id. */
    public NotFoundException(String resourceType, Object name) {
        super("%s '%s' does not exist".formatted(resourceType, name));
    }
}
