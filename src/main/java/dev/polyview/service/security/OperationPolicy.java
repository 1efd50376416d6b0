package dev.polyview.service.security;

import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.method.HandlerMethod;

/**
 * The scopes that an operation accepts, and whether it is audited. {@link RequiresScope} overrides the HTTP method's
 * defaults.
 */
record OperationPolicy(List<Scope> scopes, boolean audited) {
    static OperationPolicy of(HandlerMethod handler) {
        boolean isReadOnly = handler.hasMethodAnnotation(GetMapping.class);
        RequiresScope annotation = handler.hasMethodAnnotation(RequiresScope.class)
                ? handler.getMethodAnnotation(RequiresScope.class)
                : handler.getBeanType().getAnnotation(RequiresScope.class);
        return annotation == null
                ? new OperationPolicy(List.of(isReadOnly ? Scope.READ : Scope.WRITE), !isReadOnly)
                : new OperationPolicy(List.of(annotation.value()), !isReadOnly && annotation.audited());
    }
}
