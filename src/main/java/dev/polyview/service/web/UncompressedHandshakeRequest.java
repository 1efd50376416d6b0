package dev.polyview.service.web;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.Collections;
import java.util.Enumeration;
import org.springframework.web.socket.WebSocketHttpHeaders;

/** Prevents Tomcat from negotiating WebSocket compression, whose native memory is outside the budget. */
public final class UncompressedHandshakeRequest extends HttpServletRequestWrapper {
    public UncompressedHandshakeRequest(HttpServletRequest request) {
        super(request);
    }

    @Override
    public Enumeration<String> getHeaders(String name) {
        return name.equalsIgnoreCase(WebSocketHttpHeaders.SEC_WEBSOCKET_EXTENSIONS)
                ? Collections.emptyEnumeration()
                : super.getHeaders(name);
    }
}
