package dev.polyview.service.security;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The scopes that an operation accepts. Without this annotation, GET requires read and other methods require write. */
@Target({ElementType.METHOD, ElementType.TYPE})
@Retention(RetentionPolicy.RUNTIME)
public @interface RequiresScope {
    /** The caller needs any one of these. An empty list admits every authenticated caller. */
    Scope[] value();

    /** Set this to false for a POST that modifies nothing. */
    boolean audited() default true;
}
