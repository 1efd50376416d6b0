package dev.polyview.cli;

import dev.polyview.client.ApiClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/** Creates single-use sign-in links for the dashboard. The secret is in the URL fragment, which browsers never send. */
public final class SignInLink {
    private static final Duration KEY_LIFETIME = Duration.ofHours(12);

    private SignInLink() {}

    /** Returns a message with a link to {@code page}. {@code api} must use an admin key. */
    public static String createMessage(ApiClient api, String page) {
        JsonNode key = api.post(
                "/v1/keys",
                Map.of(
                        "name",
                        "link-" + UUID.randomUUID(),
                        "scopes",
                        List.of("write", "predict"),
                        "once",
                        true,
                        "expiresAt",
                        Instant.now().plus(KEY_LIFETIME)));
        return "This link signs in to the dashboard, once:%n%n  %s#/%s?once=%s"
                .formatted(api.resolveUri("/"), page, key.get("secret").asString());
    }
}
