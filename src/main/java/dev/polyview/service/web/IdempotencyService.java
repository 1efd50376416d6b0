package dev.polyview.service.web;

import dev.polyview.engine.BadInputException;
import dev.polyview.service.naming.NameRules;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.commons.codec.digest.DigestUtils;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import tools.jackson.databind.json.JsonMapper;

/** Makes creating requests safe to retry, by storing the response under the request's Idempotency-Key header. */
@Service
public class IdempotencyService {

    private final IdempotencyRepository repository;
    private final JsonMapper json;

    IdempotencyService(IdempotencyRepository repository, JsonMapper json) {
        this.repository = repository;
        this.json = json;
    }

    /**
     * Runs {@code create} in a transaction, or returns the stored response if the token's key has been used. A
     * concurrent request with the same key waits for the first to commit.
     *
     * @param fingerprintInput a value whose JSON distinguishes this request from others to the same path
     */
    @Transactional
    public <T> T executeOnce(
            IdempotencyToken token, Object fingerprintInput, Class<T> responseType, Supplier<T> create) {
        if (token.key() == null) {
            return create.get();
        }
        String clientKey = NameRules.validateName(IdempotencyToken.KEY_HEADER, token.key());
        // Keys are scoped to the caller, so that no caller receives another's response.
        String key = token.callerName() + " " + clientKey;
        String fingerprint = DigestUtils.sha256Hex(json.writeValueAsBytes(List.of(token.path(), fingerprintInput)));
        repository.deleteExpired();
        if (repository.insertIfAbsent(key, fingerprint)) {
            T response = create.get();
            repository.storeResponse(key, json.writeValueAsString(response));
            return response;
        }
        IdempotencyRepository.Entry entry = repository.getEntry(key);
        if (!entry.fingerprint().equals(fingerprint)) {
            throw new BadInputException(
                    "%s '%s' was already used for a different request", IdempotencyToken.KEY_HEADER, clientKey);
        }
        return Objects.requireNonNull(json.readValue(entry.responseJson(), responseType));
    }
}
