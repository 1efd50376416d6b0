package dev.polyview.service.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.polyview.testsupport.TestDatabase;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmbeddedPostgresTest {
    @ParameterizedTest
    @ValueSource(strings = {"fsync", "synchronous_commit", "full_page_writes"})
    void commitsAreDurable(String setting) {
        assertThat(TestDatabase.SQL.sql("show " + setting).query(String.class).single())
                .isEqualTo("on");
    }

    @Test
    void requiresPassword() {
        assertThatThrownBy(() -> DriverManager.getConnection(TestDatabase.URL, TestDatabase.USER, "guess")
                        .close())
                .hasMessageContaining("password authentication failed");
    }

    @Test
    void generatedKeyIsReadableOnlyByItsOwner() throws IOException {
        Path file = TestFiles.createDirectory().resolve("api-key");

        assertThat(SecretFile.readOrCreate(file)).hasSize(48).isEqualTo(SecretFile.readOrCreate(file));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }
}
