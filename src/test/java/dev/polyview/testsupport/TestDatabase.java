package dev.polyview.testsupport;

import dev.polyview.service.database.DatabaseHandle;
import dev.polyview.service.storage.BlobContent;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Direct access to the shared server's PostgreSQL, for state that the API does not expose. */
public final class TestDatabase {
    public static final String URL = SharedTestServer.getServer().database().url();
    public static final String USER = SharedTestServer.getServer().database().user();
    public static final String PASSWORD =
            SharedTestServer.getServer().database().password();
    public static final JdbcClient SQL = JdbcClient.create(new DriverManagerDataSource(URL, USER, PASSWORD));

    private TestDatabase() {}

    public static DatabaseHandle getSharedHandle() {
        return new DatabaseHandle(URL, USER, PASSWORD, null);
    }

    /** Creates a new database on the same server. */
    public static DatabaseHandle createEmptyDatabase() {
        String name = TestFiles.generateName();
        SQL.sql("create database \"" + name + "\"").update();
        return new DatabaseHandle(URL.replace("/postgres?", "/" + name + "?"), USER, PASSWORD, null);
    }

    public static boolean containsBlob(byte[] content) {
        return SQL.sql("select exists (select from blob where hash = ?)")
                .param(BlobContent.of(content).hash())
                .query(Boolean.class)
                .single();
    }
}
