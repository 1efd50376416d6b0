package dev.polyview.service.recordings;

import io.swagger.v3.oas.models.media.BinarySchema;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.StringSchema;
import java.util.Map;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Defines the OpenAPI schemas of multipart bodies. Their parts are named after the user's views, so no Java type
 * describes them.
 */
@Configuration(proxyBeanMethods = false)
class MultipartSchemaConfiguration {
    @Bean
    OpenApiCustomizer multipartSchemas() {
        ObjectSchema sequence = createFileFormSchema();
        Map.of("name", "actor-1-wave-3", "actor", "actor-1", "label", "wave").forEach((field, example) -> {
            sequence.addProperty(field, new StringSchema().example(example));
            sequence.addRequiredItem(field);
        });
        return api -> api.getComponents()
                .addSchemas("ViewsForm", createFileFormSchema())
                .addSchemas("SequenceForm", sequence);
    }

    private static ObjectSchema createFileFormSchema() {
        ObjectSchema form = new ObjectSchema();
        form.description("A file for each view, in a part named after the view")
                .additionalProperties(new BinarySchema());
        return form;
    }
}
