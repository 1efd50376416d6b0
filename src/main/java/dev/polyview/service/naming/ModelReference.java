package dev.polyview.service.naming;

import org.jspecify.annotations.Nullable;

/**
 * A reference to a model: {@code name@version}, {@code name@alias}, or {@code name} for the newest version.
 *
 * @param selector the version or alias, if any
 */
public record ModelReference(String name, @Nullable String selector) {
    public static final String DESCRIPTION = "name (the newest version), name@version or name@alias";

    public static ModelReference parse(String reference) {
        int separatorIndex = reference.indexOf('@');
        return separatorIndex < 0
                ? new ModelReference(reference, null)
                : new ModelReference(reference.substring(0, separatorIndex), reference.substring(separatorIndex + 1));
    }

    public static String format(String name, int version) {
        return name + "@" + version;
    }
}
