package dev.polyview.client;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds a JSON object, omitting null values and empty collections. */
public record JsonBodyBuilder(Map<String, Object> fields) {
    public static JsonBodyBuilder of(String field, @Nullable Object value) {
        return new JsonBodyBuilder(new LinkedHashMap<>()).with(field, value);
    }

    public JsonBodyBuilder with(String field, @Nullable Object value) {
        if (value != null && !(value instanceof Collection<?> items && items.isEmpty())) {
            fields.put(field, value);
        }
        return this;
    }

    /** Returns null if there are no fields. */
    public @Nullable Map<String, Object> fieldsOrNull() {
        return fields.isEmpty() ? null : fields;
    }
}
