package dev.polyview.service.security;

import java.util.Set;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Limits what an OIDC token can grant.
 *
 * @param requestableScopes the scopes that the claims {@code scope} and {@code scp} can grant. Some issuers put any
 *     scope that a client requests into them, whereas an administrator assigns roles and permissions.
 */
@ConfigurationProperties("polyview.oidc")
record OidcGrantProperties(
        @DefaultValue({"predict", "read", "write"}) Set<Scope> requestableScopes) {}
