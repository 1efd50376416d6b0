package dev.polyview.service.database;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.PropertyResolver;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The connection details of the database. Closing the handle stops the embedded server, if the handle started it. */
public record DatabaseHandle(
        String url, String user, String password, @Nullable EmbeddedPostgres embeddedServer)
        implements JdbcConnectionDetails, Closeable {
    private static final String PROPERTY_PREFIX = "spring.datasource.";

    /**
     * Returns the external database if one is configured. Otherwise starts the directory's server, which must not be
     * in use.
     */
    public static DatabaseHandle openExclusive(PropertyResolver environment, Path directory) throws IOException {
        if (isExternal(environment)) {
            return new DatabaseHandle(
                    environment.getRequiredProperty(PROPERTY_PREFIX + "url"),
                    environment.getProperty(PROPERTY_PREFIX + "username", ""),
                    environment.getProperty(PROPERTY_PREFIX + "password", ""),
                    null);
        }
        return EmbeddedPostgres.start(Files.createDirectories(directory)).createHandle();
    }

    /** Like {@link #openExclusive}, but connects to the directory's server if another process is running it. */
    public static DatabaseHandle openShared(PropertyResolver environment, Path directory) throws IOException {
        if (!isExternal(environment) && !Files.exists(directory.resolve("postgres/data"))) {
            throw new StartupException(directory + " contains no Polyview data. Set --data-dir to the data directory.");
        }
        return !isExternal(environment) && isInUse(directory)
                ? EmbeddedPostgres.connectToRunningServer(directory)
                : openExclusive(environment, directory);
    }

    /** Returns whether another process is running the directory's database. */
    public static boolean isInUse(Path directory) throws IOException {
        try (FileChannel lock = FileChannel.open(directory.resolve("lock"), StandardOpenOption.WRITE)) {
            return lock.tryLock() == null;
        } catch (NoSuchFileException _) {
            return false;
        }
    }

    public static boolean isExternal(PropertyResolver environment) {
        return !environment.getProperty(PROPERTY_PREFIX + "url", "").isBlank();
    }

    public DataSource dataSource() {
        return new DriverManagerDataSource(url, user, password);
    }

    @Override
    public void close() throws IOException {
        if (embeddedServer != null) {
            embeddedServer.close();
        }
    }

    /** Omits the URL, which may contain the password. */
    @Override
    public String toString() {
        return "PostgreSQL";
    }

    /** As a bean that the connection pool depends on, this handle is closed after the pool when Spring shuts down. */
    public void registerIfEmbedded(GenericApplicationContext context) {
        if (embeddedServer != null) {
            context.registerBean(DatabaseHandle.class, () -> this);
        }
    }

    @Override
    public String getJdbcUrl() {
        return url;
    }

    @Override
    public String getUsername() {
        return user;
    }

    @Override
    public String getPassword() {
        return password;
    }
}
