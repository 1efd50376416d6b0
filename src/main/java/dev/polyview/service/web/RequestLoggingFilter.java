package dev.polyview.service.web;

import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.UUID;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Assigns each request an id, for its response header and log lines. Query strings and headers are never logged. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
public class RequestLoggingFilter extends OncePerRequestFilter {
    public static final String REQUEST_ID_HEADER = "X-Request-Id";

    private static final Logger LOG = LoggerFactory.getLogger(RequestLoggingFilter.class);
    private static final Pattern VALID_REQUEST_ID = Pattern.compile("[\\w.-]{1,64}");

    private static final String TRACE_ATTRIBUTE = RequestLoggingFilter.class.getName();

    private record Trace(String requestId, long startNanos) {}

    /** A long poll is logged by its second dispatch, which writes the response. */
    @Override
    protected boolean shouldNotFilterAsyncDispatch() {
        return false;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Trace trace = request.getAttribute(TRACE_ATTRIBUTE) instanceof Trace existing
                ? existing
                : startTrace(request, response);
        try (var _ = MDC.putCloseable("requestId", trace.requestId)) {
            chain.doFilter(request, response);
            if (request.getRequestURI().startsWith("/v1/") && !isAsyncStarted(request)) {
                LOG.info(
                        "{} {} returned {} in {} ms",
                        request.getMethod(),
                        request.getRequestURI(),
                        response.getStatus(),
                        (System.nanoTime() - trace.startNanos) / 1_000_000);
            }
        }
    }

    private static Trace startTrace(HttpServletRequest request, HttpServletResponse response) {
        String clientRequestId = requireNonNullElse(request.getHeader(REQUEST_ID_HEADER), "");
        Trace trace = new Trace(
                VALID_REQUEST_ID.matcher(clientRequestId).matches()
                        ? clientRequestId
                        : UUID.randomUUID().toString(),
                System.nanoTime());
        request.setAttribute(TRACE_ATTRIBUTE, trace);
        response.setHeader(REQUEST_ID_HEADER, trace.requestId);
        return trace;
    }
}
