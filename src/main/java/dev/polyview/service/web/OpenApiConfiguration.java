package dev.polyview.service.web;

import dev.polyview.engine.descriptor.FeatureSchema;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.engine.validation.CalibrationMetrics;
import dev.polyview.engine.validation.ConfidenceInterval;
import dev.polyview.engine.validation.ConfusionMatrix;
import dev.polyview.engine.validation.EvaluationMetrics;
import dev.polyview.engine.validation.PairedDifference;
import dev.polyview.service.errors.Problem;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import io.swagger.v3.oas.models.servers.Server;
import io.swagger.v3.oas.models.tags.Tag;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Configures the parts of the OpenAPI description that apply to all operations. */
@Configuration(proxyBeanMethods = false)
class OpenApiConfiguration {
    /** The released schema names of engine types, which carry no OpenAPI annotations. */
    private static final Map<Class<?>, String> ENGINE_SCHEMA_NAMES = Map.of(
            CalibrationMetrics.class, "Reliability",
            ConfidenceInterval.class, "Interval",
            ConfusionMatrix.class, "Confusion",
            EvaluationMetrics.Misclassification.class, "Mistake",
            FeatureSchema.class, "Columns",
            InputSchema.class, "Layout",
            PairedDifference.class, "Difference",
            TimeRange.class, "Span");

    @Bean
    OpenAPI openApi() {
        return new OpenAPI()
                .info(
                        new Info()
                                .title("Polyview")
                                .version("1")
                                .description(
                                        "Recognises human actions from several cameras or sensors at once. Create a dataset, import recordings, evaluate, train a model, and classify."))
                .addServersItem(new Server().url("/"))
                .components(new Components()
                        .addSecuritySchemes(
                                "apiKey",
                                new SecurityScheme()
                                        .type(SecurityScheme.Type.HTTP)
                                        .scheme("bearer")))
                .addSecurityItem(new SecurityRequirement().addList("apiKey"));
    }

    @Bean
    OpenApiCustomizer defaultErrorResponses() {
        return api -> {
            api.openapi("3.0.3");
            api.getTags().sort(Comparator.comparing(Tag::getName));
            ModelConverters.getInstance().read(Problem.class).forEach(api.getComponents()::addSchemas);
            ApiResponse problem = new ApiResponse()
                    .description("An error")
                    .content(new Content()
                            .addMediaType(
                                    "application/problem+json",
                                    new MediaType().schema(new Schema<>().$ref("Problem"))));
            api.getPaths().values().stream()
                    .flatMap(path -> path.readOperations().stream())
                    .forEach(operation -> operation.getResponses().addApiResponse("default", problem));
        };
    }

    @Bean
    ModelConverter requiredUnlessNullable() {
        return OpenApiConfiguration::resolveSchema;
    }

    private static @Nullable Schema<?> resolveSchema(
            AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> chain) {
        Class<?> javaType = Json.mapper().constructType(type.getType()).getRawClass();
        if (ENGINE_SCHEMA_NAMES.containsKey(javaType)) {
            type.name(ENGINE_SCHEMA_NAMES.get(javaType));
        }
        Schema<?> resolved = chain.next().resolve(type, context, chain);
        if (resolved == null || !javaType.isRecord()) {
            return resolved;
        }
        String reference = resolved.get$ref();
        Schema<?> schema = reference == null
                ? resolved
                : context.getDefinedModels().get(reference.substring(Components.COMPONENTS_SCHEMAS_REF.length()));
        if (schema != null && schema.getProperties() != null) {
            SchemaNullability.annotateProperties(schema, javaType);
        }
        return resolved;
    }
}
