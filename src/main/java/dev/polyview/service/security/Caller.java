package dev.polyview.service.security;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.service.errors.ForbiddenException;
import dev.polyview.service.naming.ModelReference;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;

/** An authenticated caller. A restricted caller can access only the listed datasets and models. */
@Schema(description = "The authenticated caller and its permissions")
public record Caller(
        @Schema(description = "first-key, key:NAME or oidc:SUBJECT", example = "key:kiosk")
        String name,

        List<Scope> scopes,

        @Schema(description = "True if access is restricted to the listed datasets and models") @JsonProperty("tied")
        boolean restricted,

        List<String> datasets,
        List<String> models,
        int requestsPerSecond) {

    static Caller createUnrestricted(String name, List<Scope> scopes, int requestsPerSecond) {
        return new Caller(name, scopes, false, List.of(), List.of(), requestsPerSecond);
    }

    /** Returns the caller of the current thread's request. */
    public static Caller current() {
        return findCurrent()
                .orElseThrow(() -> new IllegalStateException("the current thread has no authenticated caller"));
    }

    static Optional<Caller> findCurrent() {
        Authentication authentication = SecurityContextHolder.getContext().getAuthentication();
        return authentication != null && authentication.getDetails() instanceof Caller caller
                ? Optional.of(caller)
                : Optional.empty();
    }

    public boolean hasScope(Scope scope) {
        return scopes.stream().anyMatch(grantedScope -> grantedScope.includes(scope));
    }

    /** An empty list accepts every caller. */
    void requireAnyScope(List<Scope> acceptedScopes) {
        if (!acceptedScopes.isEmpty() && acceptedScopes.stream().noneMatch(this::hasScope)) {
            throw new ForbiddenException(
                    "this operation requires the scope %s, but the key has %s",
                    acceptedScopes.stream().map(Scope::toString).collect(Collectors.joining(" or ")), scopes);
        }
    }

    public boolean canAccessDataset(String dataset) {
        return !restricted || datasets.contains(dataset);
    }

    /** Ignores the version or alias in {@code reference}. */
    public boolean canAccessModel(String reference) {
        return !restricted || models.contains(ModelReference.parse(reference).name());
    }

    public void requireDatasetAccess(String dataset) {
        requireAccess(canAccessDataset(dataset));
    }

    public void requireModelAccess(String reference) {
        requireAccess(canAccessModel(reference));
    }

    private void requireAccess(boolean isAllowed) {
        if (!isAllowed) {
            throw new ForbiddenException(
                    "this key is restricted to the datasets %s and the models %s", datasets, models);
        }
    }
}
