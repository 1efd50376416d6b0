package dev.polyview.service.security;

import dev.polyview.service.config.PolyviewProperties;
import dev.polyview.service.errors.ApiProblemException;
import io.github.bucket4j.TimeMeter;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpStatus;
import org.springframework.security.oauth2.core.DelegatingOAuth2TokenValidator;
import org.springframework.security.oauth2.core.OAuth2Error;
import org.springframework.security.oauth2.core.OAuth2ErrorCodes;
import org.springframework.security.oauth2.core.OAuth2TokenValidator;
import org.springframework.security.oauth2.core.OAuth2TokenValidatorResult;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtAudienceValidator;
import org.springframework.security.oauth2.jwt.JwtClaimNames;
import org.springframework.security.oauth2.jwt.JwtClaimValidator;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtDecoderInitializationException;
import org.springframework.security.oauth2.jwt.JwtException;
import org.springframework.security.oauth2.jwt.JwtIssuerValidator;
import org.springframework.security.oauth2.jwt.JwtTimestampValidator;
import org.springframework.security.oauth2.jwt.JwtValidationException;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.security.oauth2.jwt.SupplierJwtDecoder;
import org.springframework.stereotype.Component;

/** Resolves a JWT of the OIDC issuer to a {@link Caller}. The cause of a rejection is logged, and the token never is. */
@Component
@EnableConfigurationProperties(OidcGrantProperties.class)
class OidcAuthenticator {
    private static final Logger LOG = LoggerFactory.getLogger(OidcAuthenticator.class);

    private final PolyviewProperties properties;
    private final OidcGrantProperties grantProperties;
    // The issuer is contacted on the first JWT, so that its outage does not prevent start-up.
    private final JwtDecoder decoder = new SupplierJwtDecoder(this::createDecoder);
    // The limits are separate, so that anonymous clients cannot suppress the warnings about the issuer's own tokens.
    private final RateLimitedLog unverifiedTokenLog = new RateLimitedLog(LOG, TimeMeter.SYSTEM_NANOTIME);
    private final RateLimitedLog invalidClaimLog = new RateLimitedLog(LOG, TimeMeter.SYSTEM_NANOTIME);
    private final RateLimitedLog grantLog = new RateLimitedLog(LOG, TimeMeter.SYSTEM_NANOTIME);

    OidcAuthenticator(PolyviewProperties properties, OidcGrantProperties grantProperties) {
        this.properties = properties;
        this.grantProperties = grantProperties;
    }

    Optional<Caller> findCaller(String token) {
        if (!token.contains(".")) {
            return rejectToken(unverifiedTokenLog, "it is neither an API key nor a JWT");
        }
        if (properties.oidc().issuer().isBlank()) {
            return rejectToken(unverifiedTokenLog, "it is not an API key, and POLYVIEW_OIDC_ISSUER is not set");
        }
        try {
            return Optional.of(toCaller(decoder.decode(token)));
        } catch (JwtValidationException exception) {
            return rejectToken(
                    invalidClaimLog,
                    String.join(
                            "; ",
                            exception.getErrors().stream()
                                    .map(OAuth2Error::getDescription)
                                    .toList()));
        } catch (BadJwtException exception) {
            return rejectToken(unverifiedTokenLog, String.valueOf(exception.getMessage()));
        } catch (JwtException | JwtDecoderInitializationException exception) {
            unverifiedTokenLog.warn("The OIDC issuer cannot be used: %s."
                    .formatted(
                            NestedExceptionUtils.getMostSpecificCause(exception).getMessage()));
            throw new ApiProblemException(
                    HttpStatus.SERVICE_UNAVAILABLE, "the OIDC issuer is unavailable; retry later");
        }
    }

    private static Optional<Caller> rejectToken(RateLimitedLog log, String cause) {
        log.warn("A bearer token was rejected: %s.".formatted(cause));
        return Optional.empty();
    }

    private Caller toCaller(Jwt token) {
        OidcGrants grants =
                OidcGrants.parseClaims(token.getClaims(), properties.oidc().audience());
        Caller caller = Caller.createUnrestricted(
                "oidc:" + token.getSubject(),
                grants.resolveScopes(grantProperties.requestableScopes()),
                properties.requestsPerSecond());
        List<Scope> deniedScopes = grants.requested().stream()
                .filter(scope -> !caller.hasScope(scope))
                .sorted()
                .toList();
        if (!deniedScopes.isEmpty()) {
            grantLog.warn(
                    "The token of %s requests the scopes %s, which are not in its roles, its permissions or POLYVIEW_OIDC_REQUESTABLE_SCOPES."
                            .formatted(caller.name(), deniedScopes));
        } else if (caller.scopes().isEmpty()) {
            grantLog.warn(
                    "The token of %s has no role, permission or scope such as polyview:read.".formatted(caller.name()));
        }
        return caller;
    }

    private JwtDecoder createDecoder() {
        String issuer = properties.oidc().issuer();
        String audience = properties.oidc().audience();
        NimbusJwtDecoder issuerDecoder =
                NimbusJwtDecoder.withIssuerLocation(issuer).build();
        // Spring's default validators reject the type "at+jwt", and accept tokens without an expiry.
        JwtTimestampValidator expiryValidator = new JwtTimestampValidator();
        expiryValidator.setAllowEmptyExpiryClaim(false);
        issuerDecoder.setJwtValidator(new DelegatingOAuth2TokenValidator<>(
                expiryValidator,
                describeMismatch(new JwtIssuerValidator(issuer), JwtClaimNames.ISS, issuer),
                describeMismatch(new JwtAudienceValidator(audience), JwtClaimNames.AUD, audience),
                new JwtClaimValidator<String>(JwtClaimNames.SUB, Objects::nonNull)));
        return issuerDecoder;
    }

    /** Adds the actual and expected values, which Spring's messages omit. */
    private static OAuth2TokenValidator<Jwt> describeMismatch(
            OAuth2TokenValidator<Jwt> validator, String claim, String expected) {
        return token -> validator.validate(token).hasErrors()
                ? OAuth2TokenValidatorResult.failure(new OAuth2Error(
                        OAuth2ErrorCodes.INVALID_TOKEN,
                        "the claim %s is %s instead of %s"
                                .formatted(claim, token.getClaims().get(claim), expected),
                        null))
                : OAuth2TokenValidatorResult.success();
    }
}
