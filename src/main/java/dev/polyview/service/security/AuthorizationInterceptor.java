package dev.polyview.service.security;

import dev.polyview.service.config.PolyviewProperties;
import dev.polyview.service.errors.ApiProblemException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Checks the caller's scopes for every operation under {@code /v1}, including any that is added later. */
@Component
class AuthorizationInterceptor implements HandlerInterceptor, WebMvcConfigurer {

    private final PolyviewProperties properties;

    AuthorizationInterceptor(PolyviewProperties properties) {
        this.properties = properties;
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).addPathPatterns("/v1/**").order(0);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (properties.role() == PolyviewProperties.Role.WORKER) {
            throw new ApiProblemException(
                    HttpStatus.NOT_FOUND,
                    "this instance has the role worker; send requests to an instance with the role api");
        }
        if (handler instanceof HandlerMethod operation && !StreamAuthorizer.HANDSHAKE.matches(request)) {
            Caller caller = Caller.current();
            caller.requireAnyScope(OperationPolicy.of(operation).scopes());
            requirePathAccess(caller, request);
        }
        return true;
    }

    /**
     * Rejects a restricted key by the name in the path, before the body is parsed. The services make the full access
     * checks.
     */
    private static void requirePathAccess(Caller caller, HttpServletRequest request) {
        String route = String.valueOf(request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE));
        if (request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE) instanceof Map<?, ?> variables
                && variables.get("name") instanceof String name) {
            if (route.startsWith("/v1/datasets/")) {
                caller.requireDatasetAccess(name);
            } else if (route.startsWith("/v1/models/")) {
                caller.requireModelAccess(name);
            }
        }
    }
}
