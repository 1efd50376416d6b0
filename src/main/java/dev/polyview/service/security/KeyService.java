package dev.polyview.service.security;

import dev.polyview.engine.BadInputException;
import dev.polyview.service.database.Timestamps;
import dev.polyview.service.errors.ConflictException;
import dev.polyview.service.web.Page;
import dev.polyview.service.web.PageParameters;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.springframework.stereotype.Service;

/** Creates, lists, revokes and exchanges API keys. */
@Service
class KeyService {

    /** A numeric timestamp is read as seconds, so one in milliseconds would create a key that never expires. */
    private static final Instant LATEST_EXPIRY = Instant.parse("9999-12-31T23:59:59Z");

    private final ApiKeyRepository keys;

    KeyService(ApiKeyRepository keys) {
        this.keys = keys;
    }

    NewKey createKey(KeyRequest request) {
        if (request.scopes().contains(Scope.ADMIN) && (request.datasets() != null || request.models() != null)) {
            throw new BadInputException(
                    "an admin key can create other keys, so it cannot be restricted to datasets or models");
        }
        if (request.expiresAt() != null && request.expiresAt().isAfter(LATEST_EXPIRY)) {
            throw new BadInputException("expiresAt must be an ISO 8601 time no later than %s", LATEST_EXPIRY);
        }
        ApiKey key = new ApiKey(
                request.name(),
                request.scopes().stream().distinct().sorted().toList(),
                request.datasets(),
                request.models(),
                request.requestsPerSecond(),
                Boolean.TRUE.equals(request.once()),
                Timestamps.now(),
                request.expiresAt(),
                null);
        return new NewKey(keys.insert(key), key);
    }

    Page<ApiKey> listKeys(PageParameters paging) {
        return paging.toPage(
                keys.findAfter(paging.afterName(), paging.queryLimit().max()), ApiKey::name, Function.identity());
    }

    ApiKey getKey(String name) {
        return keys.getByName(name);
    }

    ApiKey revokeKey(String name) {
        keys.revoke(name);
        return keys.getByName(name);
    }

    NewKey exchangeKey(Caller caller) {
        String callerName = caller.name();
        String name = callerName.startsWith(ApiKey.CALLER_NAME_PREFIX)
                ? callerName.substring(ApiKey.CALLER_NAME_PREFIX.length())
                : "";
        return new NewKey(
                keys.rotateSingleUseSecret(name)
                        .orElseThrow(() -> new ConflictException(List.of("this key is not a single-use key"))),
                keys.getByName(name));
    }
}
