package dev.polyview.service.security;

import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The scopes that a token's claims name.
 *
 * @param assigned the scopes in its roles and permissions
 * @param requested the scopes in its claims {@code scope} and {@code scp}
 */
record OidcGrants(Set<Scope> assigned, Set<Scope> requested) {
    private static final String PREFIX = "polyview:";

    static OidcGrants parseClaims(Map<String, Object> claims, String audience) {
        // Keycloak's client roles belong to this audience alone, so their prefix is optional.
        Stream<String> clientRoles = readClaim(claims, "resource_access", audience, "roles")
                .map(role -> role.startsWith(PREFIX) ? role : PREFIX + role);
        return new OidcGrants(
                parseScopes(List.of(
                        readClaim(claims, "roles"),
                        readClaim(claims, "permissions"),
                        readClaim(claims, "realm_access", "roles"),
                        clientRoles)),
                parseScopes(List.of(readClaim(claims, "scope"), readClaim(claims, "scp"))));
    }

    List<Scope> resolveScopes(Set<Scope> requestableScopes) {
        return Stream.of(Scope.values())
                .filter(scope ->
                        assigned.contains(scope) || (requested.contains(scope) && requestableScopes.contains(scope)))
                .toList();
    }

    private static Set<Scope> parseScopes(List<Stream<String>> claimValues) {
        Set<String> names = claimValues.stream().flatMap(values -> values).collect(toSet());
        return Stream.of(Scope.values())
                .filter(scope -> names.contains(PREFIX + scope))
                .collect(toSet());
    }

    /** Reads a list or a space-separated string. A claim of any other shape has no values. */
    private static Stream<String> readClaim(Map<String, Object> claims, String... path) {
        Object value = claims;
        for (String key : path) {
            value = value instanceof Map<?, ?> object ? object.get(key) : null;
        }
        return switch (value) {
            case String text -> Stream.of(text.split(" ", -1));
            case Collection<?> items -> items.stream().map(String::valueOf);
            case null, default -> Stream.empty();
        };
    }
}
