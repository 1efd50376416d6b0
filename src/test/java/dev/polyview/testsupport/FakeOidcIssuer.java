package dev.polyview.testsupport;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpHandlers;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import org.springframework.boot.SpringApplication;

/** An OIDC issuer on the loopback address, which the shared service trusts. */
public final class FakeOidcIssuer {
    public static final RSAKey KEY = generateKey();
    public static final String URL = startServer();

    private FakeOidcIssuer() {}

    public static RSAKey generateKey() {
        try {
            return new RSAKeyGenerator(2048).keyID("one").generate();
        } catch (JOSEException exception) {
            throw new IllegalStateException(exception);
        }
    }

    public static JWTClaimsSet.Builder createValidClaims(String scopes) {
        return new JWTClaimsSet.Builder()
                .issuer(URL)
                .audience("polyview")
                .subject("user-1")
                .claim("scope", scopes)
                .expirationTime(Date.from(Instant.now().plusSeconds(600)));
    }

    public static String signToken(JWTClaimsSet.Builder claims, RSAKey key) throws JOSEException {
        SignedJWT token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.RS256)
                        .keyID(key.getKeyID())
                        .type(new JOSEObjectType("at+jwt"))
                        .build(),
                claims.build());
        token.sign(new RSASSASigner(key));
        return token.serialize();
    }

    private static String startServer() {
        try {
            HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            String url = "http://127.0.0.1:" + server.getAddress().getPort();
            Map.of(
                            "/.well-known/openid-configuration",
                            "{\"issuer\": \"%s\", \"jwks_uri\": \"%<s/keys\"}".formatted(url),
                            "/keys",
                            new JWKSet(KEY).toString())
                    .forEach((path, body) -> server.createContext(
                            path, HttpHandlers.of(200, Headers.of("Content-Type", "application/json"), body)));
            server.start();
            SpringApplication.getShutdownHandlers().add(() -> server.stop(0));
            return url;
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }
}
