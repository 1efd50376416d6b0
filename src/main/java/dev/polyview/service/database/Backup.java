package dev.polyview.service.database;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.postgresql.PGConnection;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Writes and restores the database as a zip: {@code backup.json}, then each table in the binary format of COPY, with
 * referenced tables first. It needs no PostgreSQL tools, and works across major versions.
 */
public final class Backup {
    private static final int FORMAT = 1;
    private static final String METADATA_ENTRY = "backup.json";
    private static final int BUFFER_BYTES = 1 << 16;
    private static final String TABLES_IN_DEPENDENCY_ORDER = """
        with recursive chain (id, depth) as (
            select oid, 0 from pg_class
            where relnamespace = current_schema()::regnamespace and relkind = 'r' and relname <> 'flyway_schema_history'
            union
            select conrelid, depth + 1 from pg_constraint join chain on confrelid = id where contype = 'f' and conrelid <> id
        )
        select id::regclass::text from chain group by id order by max(depth), id::regclass::text collate "C"
        """;

    /** {@code schema} is the version of the last applied migration. */
    private record Metadata(int format, String schema) {}

    private Backup() {}

    /** Writes a consistent snapshot. The file appears atomically, and only its owner can read it. */
    public static void write(DatabaseHandle database, Path file) throws IOException, SQLException {
        try (ShutdownGuard guard = new ShutdownGuard()) {
            if (Files.exists(file)) {
                throw new FileAlreadyExistsException(file.toString());
            }
            Path temporaryFile = guard.acquire(
                    () -> Files.createTempFile(file.toAbsolutePath().getParent(), "backup", ".part"),
                    Files::deleteIfExists);
            writeSnapshot(database, temporaryFile);
            // This rename is atomic too, but ATOMIC_MOVE would replace a file that was created during the backup.
            Files.move(temporaryFile, file);
        } catch (FileAlreadyExistsException _) {
            throw new StartupException(file + " already exists. Choose a new file name.");
        }
    }

    /** Opens the file without CREATE, so that it is not created again after an exit has deleted it. */
    private static void writeSnapshot(DatabaseHandle database, Path existingFile) throws IOException, SQLException {
        try (Connection connection = database.dataSource().getConnection();
                FileChannel channel = FileChannel.open(existingFile, StandardOpenOption.WRITE);
                ZipOutputStream zip = new ZipOutputStream(
                        new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES))) {
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            JdbcClient sql = beginTransaction(connection);
            List<String> tables = listTables(sql);
            if (tables.isEmpty()) {
                throw new StartupException("The database contains no Polyview data.");
            }
            zip.putNextEntry(new ZipEntry(METADATA_ENTRY));
            zip.write(JsonMapper.shared().writeValueAsBytes(new Metadata(FORMAT, readSchemaVersion(sql))));
            for (String table : tables) {
                zip.setLevel(table.equals("blob_chunk") ? Deflater.NO_COMPRESSION : Deflater.BEST_SPEED);
                zip.putNextEntry(new ZipEntry(table));
                connection
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyOut("copy " + table + " to stdout (format binary)", zip);
            }
            zip.finish();
            zip.flush();
            channel.force(/* metaData= */ true);
        }
    }

    /** Restores atomically into an empty database. The next start migrates it to the current schema. */
    public static void restore(Path file, DatabaseHandle database) throws IOException {
        try (ZipInputStream zip =
                        new ZipInputStream(new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES));
                Connection connection = database.dataSource().getConnection()) {
            Metadata metadata = readMetadata(zip, file);
            migrateToBackupSchema(metadata, database);
            JdbcClient sql = beginTransaction(connection);
            List<String> tables = listTables(sql);
            sql.sql("lock table " + String.join(", ", tables)).update();
            if (!readSchemaVersion(sql).equals(metadata.schema)
                    || tables.stream()
                            .anyMatch(table -> sql.sql("select exists (select from " + table + ")")
                                    .query(Boolean.class)
                                    .single())) {
                throw new StartupException(
                        "The database is not empty. Restore into an empty database, or into a new --data-dir.");
            }
            for (String table : tables) {
                ZipEntry entry = zip.getNextEntry();
                if (entry == null || !entry.getName().equals(table)) {
                    throw new ZipException("it lacks the table " + table);
                }
                connection
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyIn("copy " + table + " from stdin (format binary)", zip, BUFFER_BYTES);
            }
            sql.sql(
                            "select format('select setval(pg_get_serial_sequence(%L, %L), max(%2$I)) from %1$I', table_name, column_name) from information_schema.columns where table_schema = current_schema() and is_identity = 'YES'")
                    .query((row, _) -> row.getString(1))
                    .list()
                    .forEach(sequenceReset -> sql.sql(sequenceReset).query().listOfRows());
            sql.sql("analyze " + String.join(", ", tables)).update();
            connection.commit();
        } catch (ZipException | EOFException | JacksonException _) {
            throw new StartupException(file + " is corrupt or truncated. Nothing was restored.");
        } catch (SQLException exception) {
            throw new StartupException("PostgreSQL: " + exception.getMessage() + " Nothing was restored.");
        }
    }

    private static Metadata readMetadata(ZipInputStream zip, Path file) throws IOException {
        ZipEntry first = zip.getNextEntry();
        if (first == null || !first.getName().equals(METADATA_ENTRY)) {
            throw new StartupException(file + " is not a Polyview backup.");
        }
        return JsonMapper.shared().readValue(zip.readNBytes(BUFFER_BYTES), Metadata.class);
    }

    private static void migrateToBackupSchema(Metadata metadata, DatabaseHandle database) {
        FluentConfiguration flyway = Flyway.configure().dataSource(database.dataSource());
        if (metadata.format > FORMAT
                || Stream.of(flyway.load().info().all())
                        .noneMatch(
                                migration -> migration.getVersion().getVersion().equals(metadata.schema))) {
            throw new StartupException("The backup was made by a newer Polyview.");
        }
        flyway.target(metadata.schema).load().migrate();
    }

    private static JdbcClient beginTransaction(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        return JdbcClient.create(new SingleConnectionDataSource(connection, true));
    }

    private static List<String> listTables(JdbcClient sql) {
        return sql.sql(TABLES_IN_DEPENDENCY_ORDER)
                .query((row, _) -> row.getString(1))
                .list();
    }

    private static String readSchemaVersion(JdbcClient sql) {
        return sql.sql("select version from flyway_schema_history where success order by installed_rank desc limit 1")
                .query(String.class)
                .single();
    }
}
