package dev.polyview.service.security;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A permission. Write includes read, and admin includes all others. */
public enum Scope {
    PREDICT,
    READ,
    WRITE,
    ADMIN;

    boolean includes(Scope other) {
        return this == other || this == ADMIN || (this == WRITE && other == READ);
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
