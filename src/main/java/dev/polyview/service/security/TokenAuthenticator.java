package dev.polyview.service.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.polyview.service.config.PolyviewProperties;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.AuthenticationServiceException;
import org.springframework.security.core.Authentication;
import org.springframework.security.oauth2.server.resource.InvalidBearerTokenException;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;

/**
 * Resolves a bearer token to a {@link Caller}. The token is the initial key, a stored API key, or a JWT of the OIDC
 * issuer.
 */
@Component
class TokenAuthenticator implements AuthenticationManager {
    private static final String BEARER_PREFIX = "Bearer ";

    private final PolyviewProperties properties;
    private final ApiKeyRepository keys;
    private final OidcAuthenticator oidc;

    TokenAuthenticator(PolyviewProperties properties, ApiKeyRepository keys, OidcAuthenticator oidc) {
        this.properties = properties;
        this.keys = keys;
        this.oidc = oidc;
    }

    @Override
    public Authentication authenticate(Authentication bearerToken) {
        Optional<Caller> found;
        try {
            found = findCaller(String.valueOf(bearerToken.getCredentials()));
        } catch (RuntimeException exception) {
            throw new AuthenticationServiceException("the token could not be checked", exception);
        }
        Caller caller = found.orElseThrow(() -> new InvalidBearerTokenException("the token is invalid"));
        PreAuthenticatedAuthenticationToken authentication =
                new PreAuthenticatedAuthenticationToken(caller.name(), null, List.of());
        authentication.setDetails(caller);
        return authentication;
    }

    /** Spring's converter allows only the characters of RFC 6750, but the operator's initial key may contain any. */
    static @Nullable String parseBearerToken(@Nullable String authorizationHeader) {
        String header = requireNonNullElse(authorizationHeader, "").strip();
        return StringUtils.startsWithIgnoreCase(header, BEARER_PREFIX)
                ? header.substring(BEARER_PREFIX.length()).strip()
                : null;
    }

    Optional<Caller> findCaller(String secret) {
        String initialKey = properties.apiKey().strip();
        if (!initialKey.isEmpty() && MessageDigest.isEqual(secret.getBytes(UTF_8), initialKey.getBytes(UTF_8))) {
            return Optional.of(
                    Caller.createUnrestricted("first-key", List.of(Scope.ADMIN), properties.requestsPerSecond()));
        }
        if (secret.startsWith(ApiKeyRepository.SECRET_PREFIX)) {
            return keys.findActiveBySecret(secret).map(key -> key.toCaller(properties.requestsPerSecond()));
        }
        return oidc.findCaller(secret);
    }
}
