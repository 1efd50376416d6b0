package dev.polyview.service;

import dev.polyview.service.config.PolyviewProperties;
import dev.polyview.service.config.PolyviewProperties.Role;
import dev.polyview.service.config.ResourceConfiguration;
import dev.polyview.service.database.ConnectionPooler;
import dev.polyview.service.database.DatabaseHandle;
import dev.polyview.service.database.SecretFile;
import dev.polyview.service.database.StartupException;
import dev.polyview.service.storage.TempDirectory;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.LivenessState;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.validation.BindValidationException;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.validation.FieldError;

/**
 * A running Polyview: the Spring application and, unless an external database is configured, an embedded PostgreSQL.
 */
public final class PolyviewServer implements Closeable {
    private static final int DEFAULT_PORT = 8080;
    private static final String API_KEY_PROPERTY = "polyview.api-key";

    private final ConfigurableApplicationContext application;
    private final DatabaseHandle database;
    private final @Nullable Path keyFile;

    private PolyviewServer(
            ConfigurableApplicationContext application, DatabaseHandle database, @Nullable Path keyFile) {
        this.application = application;
        this.database = database;
        this.keyFile = keyFile;
    }

    /** Starts the server. {@code properties} are Spring properties, and take precedence over the environment. */
    public static PolyviewServer start(Path dataDirectory, Map<String, Object> properties) throws IOException {

        Map<String, Object> overrides = new HashMap<>(properties);
        StandardEnvironment environment = new StandardEnvironment();
        environment.getPropertySources().addFirst(new MapPropertySource("polyview", overrides));
        PolyviewProperties configured = bindProperties(environment);
        Role role = configured.role();
        if (role != Role.ALL && !DatabaseHandle.isExternal(environment)) {
            throw new StartupException("The role " + role.name().toLowerCase(Locale.ROOT)
                    + " requires an external database. Set SPRING_DATASOURCE_URL.");
        }
        Path keyFile = null;
        if (configured.apiKey().isBlank() && role != Role.WORKER) {
            keyFile = Files.createDirectories(dataDirectory).resolve("api-key");
            overrides.put(API_KEY_PROPERTY, SecretFile.readOrCreate(keyFile));
        }
        overrides.put(
                "server.tomcat.basedir",
                Files.createTempDirectory(TempDirectory.path(), "tomcat").toString());
        DatabaseHandle database = DatabaseHandle.openExclusive(environment, dataDirectory);
        overrides.putAll(ConnectionPooler.detectProperties(database));
        try {
            return new PolyviewServer(
                    new SpringApplicationBuilder(ServiceConfiguration.class)
                            .environment(environment)
                            .properties(Map.of("server.tomcat.threads.max", ResourceConfiguration.MAX_REQUEST_THREADS))
                            .initializers((GenericApplicationContext context) -> database.registerIfEmbedded(context))
                            .run(),
                    database,
                    keyFile);
        } catch (RuntimeException exception) {
            database.close();
            throw createStartupError(exception);
        }
    }

    /**
     * Starts the server without job logging, for commands that print their own progress. It uses a free port if the
     * default is taken.
     */
    public static PolyviewServer startQuietly(Path dataDirectory, Map<String, Object> properties) throws IOException {
        Map<String, Object> overrides = new HashMap<>(Map.of("logging.level.dev.polyview.service.jobs", "warn"));
        try (ServerSocket probe = new ServerSocket(DEFAULT_PORT, 1, InetAddress.getLoopbackAddress())) {
            overrides.put("server.port", probe.getLocalPort());
        } catch (BindException _) {
            overrides.put("server.port", 0);
        }
        overrides.putAll(properties);
        return start(dataDirectory, overrides);
    }

    public URI address() {
        return URI.create(application
                .getEnvironment()
                .resolveRequiredPlaceholders("http://${server.address}:${local.server.port}"));
    }

    public String apiKey() {
        return application.getBean(PolyviewProperties.class).apiKey();
    }

    public DatabaseHandle database() {
        return database;
    }

    /** Returns the file with the generated API key, or null if the key was configured. */
    public @Nullable Path keyFile() {
        return keyFile;
    }

    /** Runs {@code action} when a vital thread has ended. It must not block. */
    public void onLivenessFailure(Runnable action) {
        application.addApplicationListener((ApplicationListener<AvailabilityChangeEvent<?>>) event -> {
            if (event.getState() == LivenessState.BROKEN) {
                action.run();
            }
        });
    }

    @Override
    public void close() {
        application.close();
    }

    /** The role and the key are needed before the application context exists, which then validates the properties. */
    private static PolyviewProperties bindProperties(StandardEnvironment environment) {
        try {
            return Binder.get(environment).bindOrCreate("polyview", PolyviewProperties.class);
        } catch (org.springframework.boot.context.properties.bind.BindException exception) {
            throw new StartupException(
                    "Polyview could not start: the value of " + exception.getName() + " is invalid.");
        }
    }

    private static StartupException createStartupError(RuntimeException exception) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(exception);
        String detail = cause instanceof BindValidationException invalid
                ? invalid.getValidationErrors().getAllErrors().stream()
                        .map(error -> error instanceof FieldError field
                                ? "polyview.%s is %s: %s"
                                        .formatted(
                                                field.getField(), field.getRejectedValue(), field.getDefaultMessage())
                                : error.getDefaultMessage())
                        .collect(Collectors.joining("; "))
                : cause.getMessage();
        return new StartupException("Polyview could not start: " + detail);
    }
}
