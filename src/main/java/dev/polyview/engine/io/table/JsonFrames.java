package dev.polyview.engine.io.table;

import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * The JSON representation of a table that a client sends inline.
 *
 * @param columns the column names, or null if the columns are unnamed
 * @param frames one list of values for each frame, with null for a missing value
 */
public record JsonFrames(
        @Nullable List<String> columns, @Nullable List<List<@Nullable Double>> frames) {
    public void writeTo(OutputStream out) {
        JsonMapper.shared().writeValue(out, this);
    }
}
