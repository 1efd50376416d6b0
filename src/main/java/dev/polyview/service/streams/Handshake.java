package dev.polyview.service.streams;

import org.jspecify.annotations.Nullable;

/**
 * What a stream keeps of its HTTP request.
 *
 * @param token the bearer token, or null if the {@code start} message must have a key
 * @param path the request's path, without the query string
 */
record Handshake(String modelReference, @Nullable String token, String path, String requestId) {
    boolean isAnonymous() {
        return token == null;
    }

    /** Omits the token, so that it cannot reach a log. */
    @Override
    public String toString() {
        return path;
    }
}
