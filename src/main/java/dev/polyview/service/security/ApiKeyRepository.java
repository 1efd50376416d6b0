package dev.polyview.service.security;

import static java.util.Objects.requireNonNull;

import dev.polyview.service.database.SecretFile;
import dev.polyview.service.database.SqlArrays;
import dev.polyview.service.errors.ConflictException;
import dev.polyview.service.errors.NotFoundException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Owns the {@code api_key} table. Secrets are stored as SHA-256 hashes; they have 192 random bits, so a slow hash is
 * unnecessary.
 */
@Component
class ApiKeyRepository {
    static final String SECRET_PREFIX = "pv_";

    private final JdbcClient sql;

    ApiKeyRepository(JdbcClient sql) {
        this.sql = sql;
    }

    /** Returns the key's generated secret. */
    String insert(ApiKey key) {
        String secret = SECRET_PREFIX + SecretFile.generateSecret();
        if (sql.sql(
                                "insert into api_key (name, secret_hash, scopes, datasets, models, requests_per_second, once, created_at, expires_at) values (?, ?, ?::text[], ?::text[], ?::text[], ?, ?, ?, ?) on conflict (name) do nothing")
                        .param(key.name())
                        .param(DigestUtils.sha256Hex(secret))
                        .param(toArray(key.scopes().stream().map(Scope::name).toList()))
                        .param(toArray(key.datasets()))
                        .param(toArray(key.models()))
                        .param(key.requestsPerSecond())
                        .param(key.once())
                        .param(Timestamp.from(key.createdAt()))
                        .param(key.expiresAt() == null ? null : Timestamp.from(key.expiresAt()))
                        .update()
                == 0) {
            throw ConflictException.ofDuplicateName("key", key.name());
        }
        return secret;
    }

    /** This is not cached, so that revocation is immediate on all instances. */
    Optional<ApiKey> findActiveBySecret(String secret) {
        return sql.sql(
                        "select * from api_key where secret_hash = ? and revoked_at is null and (expires_at is null or expires_at > now())")
                .param(DigestUtils.sha256Hex(secret))
                .query(ApiKeyRepository::mapRow)
                .optional();
    }

    ApiKey getByName(String name) {
        return sql.sql("select * from api_key where name = ?")
                .param(name)
                .query(ApiKeyRepository::mapRow)
                .optional()
                .orElseThrow(() -> new NotFoundException("key", name));
    }

    List<ApiKey> findAfter(String name, int limit) {
        return sql.sql("select * from api_key where name > ? order by name limit ?")
                .params(name, limit)
                .query(ApiKeyRepository::mapRow)
                .list();
    }

    void revoke(String name) {
        sql.sql("update api_key set revoked_at = now() where name = ? and revoked_at is null")
                .param(name)
                .update();
    }

    /** Returns the new secret, or empty if the key is not single-use. */
    Optional<String> rotateSingleUseSecret(String name) {
        String secret = SECRET_PREFIX + SecretFile.generateSecret();
        int updatedCount = sql.sql("update api_key set secret_hash = ?, once = false where name = ? and once")
                .params(DigestUtils.sha256Hex(secret), name)
                .update();
        return updatedCount == 0 ? Optional.empty() : Optional.of(secret);
    }

    private static ApiKey mapRow(ResultSet row, int rowNumber) throws SQLException {
        return new ApiKey(
                row.getString("name"),
                SqlArrays.read(row, "scopes").stream().map(Scope::valueOf).toList(),
                SqlArrays.readOrNull(row, "datasets"),
                SqlArrays.readOrNull(row, "models"),
                row.getObject("requests_per_second", Integer.class),
                row.getBoolean("once"),
                requireNonNull(readInstant(row, "created_at")),
                readInstant(row, "expires_at"),
                readInstant(row, "revoked_at"));
    }

    private static String @Nullable [] toArray(@Nullable List<String> names) {
        return names == null ? null : names.toArray(String[]::new);
    }

    private static @Nullable Instant readInstant(ResultSet row, String column) throws SQLException {
        return row.getTimestamp(column) == null
                ? null
                : row.getTimestamp(column).toInstant();
    }
}
