package dev.polyview.service.security;

import static java.util.Objects.requireNonNull;

import dev.polyview.service.web.RequestLoggingFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Records each modifying request that {@link AuthorizationInterceptor} has admitted. */
@Component
class AuditInterceptor implements HandlerInterceptor, WebMvcConfigurer {

    private static final String ENTRY_POSITION_ATTRIBUTE = AuditInterceptor.class.getName();

    private final AuditRepository audit;

    AuditInterceptor(AuditRepository audit) {
        this.audit = audit;
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).addPathPatterns("/v1/**").order(1);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (handler instanceof HandlerMethod operation
                && OperationPolicy.of(operation).audited()) {
            request.setAttribute(
                    ENTRY_POSITION_ATTRIBUTE,
                    audit.insertEntry(
                            Caller.current(),
                            operation.getMethod().getName(),
                            request.getRequestURI(),
                            requireNonNull(response.getHeader(RequestLoggingFilter.REQUEST_ID_HEADER))));
        }
        return true;
    }

    @Override
    public void afterCompletion(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception exception) {
        if (request.getAttribute(ENTRY_POSITION_ATTRIBUTE) instanceof Long position) {
            audit.completeEntry(position, response.getStatus(), response.getHeader(HttpHeaders.LOCATION));
        }
    }
}
