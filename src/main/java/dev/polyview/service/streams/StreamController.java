package dev.polyview.service.streams;

import static java.util.Objects.requireNonNull;

import dev.polyview.service.errors.ApiProblemException;
import dev.polyview.service.security.RequiresScope;
import dev.polyview.service.security.Scope;
import dev.polyview.service.security.StreamAuthorizer;
import dev.polyview.service.web.RequestLoggingFilter;
import dev.polyview.service.web.UncompressedHandshakeRequest;
import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.HashMap;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.ServletServerHttpRequest;
import org.springframework.http.server.ServletServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.socket.server.HandshakeHandler;
import org.springframework.web.socket.server.support.DefaultHandshakeHandler;

/** Upgrades a request to a stream. OpenAPI cannot describe a WebSocket. */
@Hidden
@RestController
class StreamController {
    private final HandshakeHandler handshakeHandler = new DefaultHandshakeHandler();
    private final StreamAuthorizer authorizer;
    private final StreamService streams;
    private final StreamRegistry registry;

    StreamController(StreamAuthorizer authorizer, StreamService streams, StreamRegistry registry) {
        this.authorizer = authorizer;
        this.streams = streams;
        this.registry = registry;
    }

    @GetMapping(StreamAuthorizer.PATH)
    @RequiresScope(Scope.PREDICT)
    void openStream(@PathVariable String name, HttpServletRequest request, HttpServletResponse response) {
        if (!StreamAuthorizer.isWebSocketUpgrade(request)) {
            throw new ApiProblemException(HttpStatus.BAD_REQUEST, "this path is a WebSocket; send a handshake");
        }
        authorizer.requireAllowedOrigin(request);
        Handshake handshake = new Handshake(
                name,
                StreamAuthorizer.findToken(request),
                request.getRequestURI(),
                requireNonNull(response.getHeader(RequestLoggingFilter.REQUEST_ID_HEADER)));
        registry.requireCapacity(handshake);
        try (ServletServerHttpResponse handshakeResponse = new ServletServerHttpResponse(response)) {
            handshakeHandler.doHandshake(
                    new ServletServerHttpRequest(new UncompressedHandshakeRequest(request)),
                    handshakeResponse,
                    new StreamConnection(handshake, streams, registry),
                    new HashMap<>());
        }
    }
}
