package dev.polyview.service.web;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.swagger.v3.oas.models.media.ComposedSchema;
import io.swagger.v3.oas.models.media.Schema;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.RecordComponent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Translates a record's {@link Nullable} annotations, including those of list items and map values, to OpenAPI 3.0. */
final class SchemaNullability {
    private SchemaNullability() {}

    /** Makes each property of {@code schema} either required or nullable. Idempotent. */
    static void annotateProperties(Schema<?> schema, Class<?> recordType) {
        for (RecordComponent component : recordType.getRecordComponents()) {
            JsonProperty annotation = component.getAccessor().getAnnotation(JsonProperty.class);
            String name = annotation == null ? component.getName() : annotation.value();
            Schema<?> property = schema.getProperties().get(name);
            if (property == null) {
                continue;
            }
            schema.addProperty(name, annotateValue(property, component.getAnnotatedType()));
            if (!component.getAnnotatedType().isAnnotationPresent(Nullable.class)
                    && (schema.getRequired() == null || !schema.getRequired().contains(name))) {
                schema.addRequiredItem(name);
            }
        }
    }

    private static Schema<?> annotateValue(Schema<?> schema, AnnotatedType type) {
        AnnotatedType elementType = switch (type) {
            case AnnotatedArrayType array -> array.getAnnotatedGenericComponentType();
            case AnnotatedParameterizedType container ->
                List.of(container.getAnnotatedActualTypeArguments()).getLast();
            default -> null;
        };
        if (elementType != null && schema.getItems() != null) {
            schema.setItems(annotateValue(schema.getItems(), elementType));
        } else if (elementType != null && schema.getAdditionalProperties() instanceof Schema<?> values) {
            schema.setAdditionalProperties(annotateValue(values, elementType));
        }
        return type.isAnnotationPresent(Nullable.class) ? allowNull(schema) : schema;
    }

    /** OpenAPI 3.0 ignores {@code nullable} beside {@code $ref}, and beside an {@code enum} that lacks null. */
    private static Schema<?> allowNull(Schema<?> schema) {
        Schema<?> nullable = schema.get$ref() == null ? schema : new ComposedSchema().addAllOfItem(schema);
        nullable.setNullable(true);
        if (nullable.getEnum() != null && !nullable.getEnum().contains(null)) {
            nullable.addEnumItemObject(null);
        }
        return nullable;
    }
}
