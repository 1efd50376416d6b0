package dev.polyview.service.security;

import dev.polyview.service.errors.OverloadException;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.servlet.HandlerExceptionResolver;

/** Counts each authenticated request against its caller's rate limit. */
final class RateLimitFilter extends OncePerRequestFilter {
    private final RateLimiter rateLimiter;
    private final HandlerExceptionResolver errorResolver;

    RateLimitFilter(RateLimiter rateLimiter, HandlerExceptionResolver errorResolver) {
        this.rateLimiter = rateLimiter;
        this.errorResolver = errorResolver;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        try {
            Caller.findCurrent().ifPresent(rateLimiter::countRequest);
        } catch (OverloadException exception) {
            errorResolver.resolveException(request, response, null, exception);
            return;
        }
        chain.doFilter(request, response);
    }
}
