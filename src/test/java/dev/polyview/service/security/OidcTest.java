package dev.polyview.service.security;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static dev.polyview.testsupport.ApiTestClient.toStrings;
import static dev.polyview.testsupport.FakeOidcIssuer.KEY;
import static dev.polyview.testsupport.FakeOidcIssuer.createValidClaims;
import static dev.polyview.testsupport.FakeOidcIssuer.signToken;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import dev.polyview.service.config.PolyviewProperties;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.FakeOidcIssuer;
import dev.polyview.testsupport.SharedTestServer;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Log assertions use a new authenticator, whose rate limit no other test has consumed. */
@ExtendWith(OutputCaptureExtension.class)
class OidcTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"scope": "openid admin polyview:read polyview:predict"}                 | predict read
            {"scp": ["polyview:write"]}                                              | write
            {"scope": "polyview:admin polyview:read"}                                | read
            {"scp": ["polyview:admin"]}                                              | ''
            {"roles": ["polyview:admin"]}                                            | admin
            {"permissions": ["polyview:admin", "write"]}                             | admin
            {"realm_access": {"roles": ["admin", "polyview:write"]}}                 | write
            {"realm_access": {"roles": ["polyview:admin"]}}                          | admin
            {"resource_access": {"polyview": {"roles": ["admin", "polyview:read"]}}} | read admin
            {"resource_access": {"other": {"roles": ["admin", "polyview:admin"]}}}   | ''
            {"realm_access": "polyview:admin", "resource_access": [], "roles": [7]}  | ''
            """)
    void claimsGrantScopes(String json, String expectedScopes) throws Exception {
        JWTClaimsSet.Builder claims = createValidClaims("openid");
        JSONObjectUtils.parse(json).forEach(claims::claim);

        assertThat(String.join(
                        " ",
                        toStrings(createClient(signToken(claims, KEY))
                                .get("/v1/caller")
                                .get("scopes"))))
                .isEqualTo(expectedScopes);
    }

    @Test
    void requestedAdminScopeIsDeniedAndLogged(CapturedOutput log) throws JOSEException {
        String token = signToken(createValidClaims("polyview:admin"), KEY);

        assertProblem(403, () -> createClient(token).get("/v1/keys"));
        assertThat(createAuthenticator(Map.of()).findCaller(token)).isPresent();
        assertThat(log.getAll()).contains("oidc:user-1 requests the scopes [admin]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            predict,read,write,admin | [read, admin]
            ''                       | []
            """)
    void variableSetsTheRequestableScopes(String value, String expectedScopes) throws JOSEException {
        assertThat(createAuthenticator(Map.of("POLYVIEW_OIDC_REQUESTABLE_SCOPES", value))
                        .findCaller(signToken(createValidClaims("polyview:admin polyview:read"), KEY))
                        .orElseThrow()
                        .scopes())
                .hasToString(expectedScopes);
    }

    static Stream<Arguments> listInvalidTokens() throws JOSEException {
        Date past = Date.from(Instant.now().minusSeconds(600));
        return Stream.of(
                Arguments.of("Invalid signature", signToken(createReaderClaims(), FakeOidcIssuer.generateKey())),
                Arguments.of(
                        "aud is [account] instead of polyview",
                        signToken(createReaderClaims().audience("account"), KEY)),
                Arguments.of(
                        "/other instead of " + FakeOidcIssuer.URL,
                        signToken(createReaderClaims().issuer(FakeOidcIssuer.URL + "/other"), KEY)),
                Arguments.of("expired", signToken(createReaderClaims().expirationTime(past), KEY)),
                Arguments.of("exp is required", signToken(createReaderClaims().expirationTime(null), KEY)),
                Arguments.of("sub claim", signToken(createReaderClaims().subject(null), KEY)),
                Arguments.of(
                        "algorithm of none", new PlainJWT(createReaderClaims().build()).serialize()),
                Arguments.of("Malformed", "first-part.second-part.third-part"),
                Arguments.of("neither an API key nor a JWT", "an-opaque-token"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("listInvalidTokens")
    void logsCauseOfRejectionWithoutTheToken(String cause, String token, CapturedOutput log) {
        assertProblem(401, () -> createClient(token).get("/v1/datasets"));
        assertThat(createAuthenticator(Map.of()).findCaller(token)).isEmpty();

        assertThat(log.getAll()).contains(cause).doesNotContain(token.split("\\.", 0));
    }

    @Test
    void manyMalformedTokensNeitherFillTheLogNorSuppressOtherCauses(CapturedOutput log) throws JOSEException {
        OidcAuthenticator authenticator = createAuthenticator(Map.of());
        for (int index = 0; index < 1000; index++) {
            assertThat(authenticator.findCaller("malformed." + index)).isEmpty();
        }

        assertThat(authenticator.findCaller(signToken(createReaderClaims().audience("account"), KEY)))
                .isEmpty();
        assertThat(log.getAll().lines().filter(line -> line.contains("token was rejected")))
                .hasSizeLessThan(30)
                .anyMatch(line -> line.contains("aud is [account]"));
    }

    private static JWTClaimsSet.Builder createReaderClaims() {
        return createValidClaims("polyview:read");
    }

    private static ApiTestClient createClient(String token) {
        return new ApiTestClient(SharedTestServer.getServer().address(), token);
    }

    private static OidcAuthenticator createAuthenticator(Map<String, Object> grantVariables) {
        return new OidcAuthenticator(
                createBinder(Map.of("POLYVIEW_OIDC_ISSUER", FakeOidcIssuer.URL))
                        .bindOrCreate("polyview", PolyviewProperties.class),
                createBinder(grantVariables).bindOrCreate("polyview.oidc", OidcGrantProperties.class));
    }

    private static Binder createBinder(Map<String, Object> variables) {
        return new Binder(
                ConfigurationPropertySources.from(new SystemEnvironmentPropertySource("systemEnvironment", variables)));
    }
}
