package dev.polyview.service.streams;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.StreamFixture.WRIST_START;
import static dev.polyview.testsupport.StreamFixture.sendGestures;
import static dev.polyview.testsupport.TestStream.assertHandshakeProblem;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.FakeOidcIssuer;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.StreamFixture;
import dev.polyview.testsupport.TestFiles;
import dev.polyview.testsupport.TestStream;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class StreamAccessTest {
    private final ApiTestClient admin = SharedTestServer.getClient();
    private final ApiTestClient anonymous = new ApiTestClient(admin.address, "");
    private final String model = StreamFixture.getModel();

    @Test
    void acceptsAKeyOrAnOidcTokenInTheHandshakeOrInStart() throws JOSEException {
        String restrictedKey = admin.withKey("'scopes': ['predict'], 'models': ['%s']", model).key;
        String oidcToken =
                FakeOidcIssuer.signToken(FakeOidcIssuer.createValidClaims("polyview:predict"), FakeOidcIssuer.KEY);

        for (String token : List.of(restrictedKey, oidcToken)) {
            assertThat(sendGestures(startWithKey(token, model + "@1")).finish())
                    .isNotEmpty()
                    .isEqualTo(sendGestures(startWithHeader(token, model)).finish());
        }
    }

    @Test
    void rejectsAMissingOrInvalidKey() throws Exception {
        new TestStream(anonymous, model).send(WRIST_START).assertError(401).contains("missing");
        new TestStream(anonymous, model + "/stream?access_token=" + admin.key + "&rest=")
                .send(WRIST_START)
                .assertError(401);
        startWithKey("pv_invalid", "no-such-model").assertError(401).contains("invalid");
        assertHandshakeProblem(401, new ApiTestClient(admin.address, "pv_invalid"), model);
        assertThat(anonymous.send("/v1/models/" + model + "/stream", "").statusCode())
                .isEqualTo(401);
        assertProblem(400, () -> admin.get("/v1/models/" + model + "/stream")).contains("WebSocket");
    }

    @Test
    void requiresTheScopeAndAccessToTheModel() {
        for (String fields : List.of(
                "'scopes': ['write']",
                "'scopes': ['predict'], 'models': ['other']",
                "'scopes': ['predict'], 'datasets': ['" + model + "']")) {
            String key = admin.withKey("%s", fields).key;
            startWithKey(key, model).assertError(403);
            startWithHeader(key, model).assertError(403);
            startWithKey(key, "no-such-model").assertError(403);
        }
        startWithKey(admin.key, "no-such-model").assertError(404).contains("no-such-model");
    }

    @Test
    void closesWhenTheKeyIsRevokedOrExpiresOrTheModelIsDeleted() {
        String name = TestFiles.generateName();
        admin.putZip(
                "/v1/models/" + name + "/file",
                TestFiles.createFile("model.zip", admin.client.download("/v1/models/" + model + "/file")));
        String key = admin.post("/v1/keys", "{'name': '%s', 'scopes': ['predict']}", name)
                .get("secret")
                .asString();
        TestStream revoked = sendGestures(startWithHeader(key, model)).awaitState();
        TestStream deleted = sendGestures(startWithKey(admin.key, name)).awaitState();
        TestStream unaffected = startWithKey(admin.key, model);
        TestStream expired = startWithKey(
                admin.withKey(
                                "'scopes': ['predict'], 'expiresAt': '%s'",
                                Instant.now().plusSeconds(2))
                        .key,
                model);

        admin.post("/v1/keys/" + name + "/revoke", "{}");
        admin.client.delete("/v1/models/" + name);

        revoked.assertError(401).contains("revoked");
        expired.assertError(401).contains("expired");
        deleted.assertError(404).contains(name + "@1");
        assertThat(sendGestures(unaffected).finish()).isNotEmpty();
    }

    @Test
    void acceptsOnlyTheSameAndTheAllowedOrigins() {
        for (String origin : List.of(
                admin.address.toString(), "https://" + admin.address.getAuthority(), SharedTestServer.ALLOWED_ORIGIN)) {
            assertThat(new TestStream(admin, model, "Origin", origin)
                            .send(WRIST_START)
                            .finish())
                    .isEmpty();
        }
        assertThat(new TestStream(admin, model, "Origin", "https://proxy.example", "X-Forwarded-Host", "proxy.example")
                        .send(WRIST_START)
                        .finish())
                .isEmpty();
        for (String origin : List.of("https://other.example", "http://" + admin.address.getHost(), "null")) {
            assertHandshakeProblem(403, anonymous, model, "Origin", origin).contains("POLYVIEW_ALLOWED_ORIGINS");
        }
    }

    @Test
    void countsEachStreamButNotItsMessagesAgainstTheRateLimit() {
        String key = admin.withKey("'scopes': ['predict'], 'requestsPerSecond': 1").key;
        TestStream stream = startWithHeader(key, model);

        assertThat(sendGestures(sendGestures(stream)).finish()).isNotEmpty();
        assertThat(Stream.generate(() ->
                                startWithKey(key, model).send("{'type': 'end'}").readUntilClosed())
                        .limit(20)
                        .flatMap(List::stream)
                        .findFirst()
                        .map(JsonNode::toString)
                        .orElse(""))
                .contains("429", "rate limit of 1 requests per second");
    }

    private TestStream startWithKey(String key, String reference) {
        return new TestStream(anonymous, reference)
                .send("{'type': 'start', 'key': '%s', 'views': {'wrist': {'rate': 25}}}", key);
    }

    private TestStream startWithHeader(String key, String reference) {
        return new TestStream(new ApiTestClient(admin.address, key), reference).send(WRIST_START);
    }
}
