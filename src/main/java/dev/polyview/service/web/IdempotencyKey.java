package dev.polyview.service.web;

import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.Schema;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Documents the Idempotency-Key header of an operation that uses {@link IdempotencyService}. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Parameter(
        in = ParameterIn.HEADER,
        name = IdempotencyToken.KEY_HEADER,
        schema = @Schema(type = "string"),
        description =
                "Repeating a request with the same key within a day returns the first response, and creates nothing")
public @interface IdempotencyKey {}
