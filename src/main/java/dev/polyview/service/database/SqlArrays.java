package dev.polyview.service.database;

import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads PostgreSQL's {@code text[]}. */
public final class SqlArrays {
    private SqlArrays() {}

    /** Reads SQL NULL as an empty list, because that is the aggregate of no rows. */
    public static List<String> read(ResultSet row, String column) throws SQLException {
        return Objects.requireNonNullElse(readOrNull(row, column), List.of());
    }

    public static @Nullable List<String> readOrNull(ResultSet row, String column) throws SQLException {
        Array array = row.getArray(column);
        return array == null ? null : List.of((String[]) array.getArray());
    }
}
