package dev.polyview.service.database;

import jakarta.persistence.AttributeConverter;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/**
 * Maps a value to JSON in a text column. Annotate a subclass with Hibernate's {@code @Immutable}, or Hibernate converts
 * each loaded value a second time for dirty checking.
 */
public abstract class JsonColumnConverter<T> implements AttributeConverter<T, String> {
    private final TypeReference<T> type;

    protected JsonColumnConverter(TypeReference<T> type) {
        this.type = type;
    }

    @Override
    public @Nullable String convertToDatabaseColumn(@Nullable T value) {
        return value == null ? null : JsonMapper.shared().writeValueAsString(value);
    }

    @Override
    public @Nullable T convertToEntityAttribute(@Nullable String json) {
        return json == null ? null : JsonMapper.shared().readValue(json, type);
    }
}
