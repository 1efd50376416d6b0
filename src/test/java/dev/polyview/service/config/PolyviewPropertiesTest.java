package dev.polyview.service.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class PolyviewPropertiesTest {
    @EnableConfigurationProperties(PolyviewProperties.class)
    static class PropertiesConfiguration {}

    @Test
    void bindsTheDocumentedEnvironmentVariables() {
        createRunner(Map.of(
                        "POLYVIEW_ROLE", "worker",
                        "POLYVIEW_API_KEY", "secret",
                        "POLYVIEW_OIDC_ISSUER", "https://issuer.example",
                        "POLYVIEW_OIDC_AUDIENCE", "clinic",
                        "POLYVIEW_ALLOWED_ORIGINS", "https://a.example,https://b.example",
                        "POLYVIEW_REQUESTS_PER_SECOND", "7",
                        "POLYVIEW_MAX_QUEUED_JOBS", "3",
                        "POLYVIEW_SWEEP_EVERY", "5s",
                        "POLYVIEW_HEAP_JOBS", "0.5",
                        "POLYVIEW_HEAP_MODEL_FILE", "0.25"))
                .run(context -> {
                    PolyviewProperties properties = context.getBean(PolyviewProperties.class);

                    assertThat(properties.role()).isEqualTo(PolyviewProperties.Role.WORKER);
                    assertThat(properties.apiKey()).isEqualTo("secret");
                    assertThat(properties.oidc())
                            .isEqualTo(new PolyviewProperties.Oidc("https://issuer.example", "clinic"));
                    assertThat(properties.allowedOrigins()).containsExactly("https://a.example", "https://b.example");
                    assertThat(properties.requestsPerSecond()).isEqualTo(7);
                    assertThat(properties.maxQueuedJobs()).isEqualTo(3);
                    assertThat(properties.sweepEvery()).isEqualTo(Duration.ofSeconds(5));
                    assertThat(HeapLimits.of(properties.heap(), 1600)).isEqualTo(new HeapLimits(800, 400, 100, 200));
                    assertThat(properties.toString()).doesNotContain("secret");
                });
    }

    @Test
    void bindsTheLimitsOfStreams() {
        createRunner(Map.of(
                        "POLYVIEW_STREAMS_MAX_COUNT",
                        "3",
                        "POLYVIEW_STREAMS_START_TIMEOUT",
                        "4s",
                        "POLYVIEW_STREAMS_IDLE_TIMEOUT",
                        "5m"))
                .run(context -> assertThat(
                                context.getBean(PolyviewProperties.class).streams())
                        .isEqualTo(new PolyviewProperties.Streams(3, Duration.ofSeconds(4), Duration.ofMinutes(5))));
    }

    @Test
    void capsModelFileAndJsonLimitsOnALargeHeap() {
        createRunner(Map.of())
                .run(context -> assertThat(HeapLimits.of(
                                context.getBean(PolyviewProperties.class).heap(), 64L << 30))
                        .isEqualTo(new HeapLimits(48L << 30, 1 << 30, 256 << 20, 8L << 30)));
    }

    @ParameterizedTest
    @CsvSource({
        "POLYVIEW_REQUESTS_PER_SECOND, 0, requestsPerSecond",
        "POLYVIEW_MAX_QUEUED_JOBS, -1, maxQueuedJobs",
        "POLYVIEW_HEAP_JSON_BODIES, 0, jsonBodies",
        "POLYVIEW_HEAP_JOBS, 0.9, must be at most 1"
    })
    void rejectsValueOutOfRange(String variable, String value, String expectedMessage) {
        createRunner(Map.of(variable, value))
                .run(context -> assertThat(NestedExceptionUtils.getMostSpecificCause(context.getStartupFailure()))
                        .hasMessageContaining(expectedMessage));
    }

    private static ApplicationContextRunner createRunner(Map<String, Object> variables) {
        String sourceName = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        return new ApplicationContextRunner()
                .withUserConfiguration(PropertiesConfiguration.class)
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .replace(sourceName, new SystemEnvironmentPropertySource(sourceName, variables)));
    }
}
