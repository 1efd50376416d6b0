package dev.polyview.service.security;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.io.MessageText;
import dev.polyview.service.config.PolyviewProperties;
import dev.polyview.service.errors.ForbiddenException;
import dev.polyview.service.errors.UnauthenticatedException;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;
import org.springframework.security.web.util.matcher.AndRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;
import org.springframework.stereotype.Component;
import org.springframework.web.cors.CorsConfiguration;

/**
 * Makes the access checks of a WebSocket stream, which the filters cannot: a browser sends its key in the first message,
 * does not apply CORS, and stays connected while its key expires or is revoked.
 */
@Component
public class StreamAuthorizer {
    public static final String PATH = "/v1/models/{name}/stream";

    /** Matches the only request under {@code /v1} that needs no {@code Authorization} header. */
    static final RequestMatcher HANDSHAKE = new AndRequestMatcher(
            PathPatternRequestMatcher.pathPattern(HttpMethod.GET, PATH), StreamAuthorizer::isWebSocketUpgrade);

    private final TokenAuthenticator authenticator;
    private final RateLimiter rateLimiter;
    private final CorsConfiguration allowedOrigins = new CorsConfiguration();

    StreamAuthorizer(TokenAuthenticator authenticator, RateLimiter rateLimiter, PolyviewProperties properties) {
        this.authenticator = authenticator;
        this.rateLimiter = rateLimiter;
        allowedOrigins.setAllowedOrigins(properties.allowedOrigins());
    }

    public static boolean isWebSocketUpgrade(HttpServletRequest request) {
        return "websocket".equalsIgnoreCase(request.getHeader(HttpHeaders.UPGRADE));
    }

    /** Returns the handshake's bearer token, which the filters have already counted against its rate limit. */
    public static @Nullable String findToken(HttpServletRequest handshake) {
        return TokenAuthenticator.parseBearerToken(handshake.getHeader(HttpHeaders.AUTHORIZATION));
    }

    /** The scheme of the service's own origin is ignored, because a reverse proxy terminates TLS. */
    public void requireAllowedOrigin(HttpServletRequest handshake) {
        String origin = handshake.getHeader(HttpHeaders.ORIGIN);
        if (origin != null
                && allowedOrigins.checkOrigin(origin) == null
                && Stream.of(HttpHeaders.HOST, "X-Forwarded-Host")
                        .map(name -> requireNonNullElse(handshake.getHeader(name), ""))
                        .flatMap(hosts -> Stream.of(hosts.split(",", -1)))
                        .flatMap(host -> Stream.of("http://" + host.strip(), "https://" + host.strip()))
                        .noneMatch(origin::equalsIgnoreCase)) {
            throw new ForbiddenException(
                    "the origin %s differs from the Host header, and is not in POLYVIEW_ALLOWED_ORIGINS",
                    MessageText.quote(origin));
        }
    }

    /** Returns the caller if the token is valid at present, and has the scope {@code predict}. */
    public Caller authorize(String token) {
        Caller caller = authenticator
                .findCaller(token)
                .orElseThrow(() -> new UnauthenticatedException("the API key is invalid, expired or revoked"));
        caller.requireAnyScope(List.of(Scope.PREDICT));
        return caller;
    }

    /** Counts a stream whose handshake had no token as one request. */
    public void countRequest(Caller caller) {
        rateLimiter.countRequest(caller);
    }
}
