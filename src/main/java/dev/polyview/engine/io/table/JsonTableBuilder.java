package dev.polyview.engine.io.table;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.MessageText;
import dev.polyview.engine.io.text.NumberParser;
import dev.polyview.engine.io.text.TimestampParser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.ejml.data.DMatrixRMaj;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Builds a {@link RawTable} from JSON frames. Nested values are flattened into columns that are named by their dotted
 * paths, and a value that is absent from a frame is NaN.
 */
final class JsonTableBuilder {
    /** This exceeds the column limit because an OpenPose frame can list many people, of whom one is retained. */
    private static final int MAX_VALUES_PER_FRAME = 16 * TableLimits.MAX_COLUMNS;

    private final Map<String, Integer> columnIndexByPath = new LinkedHashMap<>();
    private final Map<String, TimestampParser> timestampParserByPath = new HashMap<>();
    private final List<double[]> rows = new ArrayList<>();

    /** The error message for each path that has non-numeric text. It is reported only if the path also has numbers. */
    private final Map<String, String> textErrorByPath = new LinkedHashMap<>();

    private final NumberParser numberParser = new NumberParser();
    private boolean hasPropertyNames;

    /** The number of values in the first non-empty frame, which all frames without property names must match. */
    private int expectedValueCount;

    boolean isEmpty() {
        return rows.isEmpty();
    }

    /**
     * Appends one frame. {@code parser} must be at the frame's first token, or at the first property name of an object,
     * and is left at the frame's last token.
     */
    void addFrame(JsonParser parser) {
        Map<String, Double> values = new LinkedHashMap<>();
        flattenValue("", parser, values);
        if (!hasPropertyNames && !values.isEmpty()) {
            expectedValueCount = expectedValueCount == 0 ? values.size() : expectedValueCount;
            if (values.size() != expectedValueCount) {
                throw new BadInputException(
                        "frame %d has %d values, but the first frame has %d",
                        rows.size() + 1, values.size(), expectedValueCount);
            }
        }
        int rowIndex = rows.size();
        ensureRowExists(rowIndex);
        OpenPoseParser.selectTallestPerson(values).forEach((name, value) -> setCell(rowIndex, name, value));
    }

    void setCell(int rowIndex, String name, JsonParser parser) {
        hasPropertyNames = true;
        parseValue(name, parser).ifPresent(value -> setCell(rowIndex, name, value));
    }

    void setCell(int rowIndex, String name, double value) {
        int columnIndex = columnIndexByPath.computeIfAbsent(name, _ -> columnIndexByPath.size());
        ensureRowExists(rowIndex);
        if (rows.get(rowIndex).length <= columnIndex) {
            rows.set(rowIndex, resizeRow(rows.get(rowIndex), Math.max(columnIndexByPath.size(), 2 * columnIndex)));
        }
        rows.get(rowIndex)[columnIndex] = value;
    }

    /** Returns the table, with {@code declaredNames} as its column names if the frames have no property names. */
    RawTable toTable(List<String> declaredNames) {
        if (columnIndexByPath.isEmpty()) {
            throw new BadInputException("the table contains no numbers: all values are missing");
        }
        numberParser.findAmbiguity().ifPresent(message -> {
            throw new BadInputException("%s", message);
        });
        textErrorByPath.keySet().retainAll(columnIndexByPath.keySet());
        if (!textErrorByPath.isEmpty()) {
            throw new BadInputException(List.copyOf(textErrorByPath.values()));
        }
        DMatrixRMaj values = new DMatrixRMaj(rows.size(), columnIndexByPath.size());
        for (int rowIndex = 0; rowIndex < rows.size(); rowIndex++) {
            System.arraycopy(
                    resizeRow(rows.get(rowIndex), values.numCols),
                    0,
                    values.data,
                    rowIndex * values.numCols,
                    values.numCols);
        }
        List<String> names = hasPropertyNames ? List.copyOf(columnIndexByPath.keySet()) : declaredNames;
        List<String> paths = List.copyOf(columnIndexByPath.keySet());
        return new RawTable(
                names,
                values,
                columnIndex -> timestampParserByPath.containsKey(paths.get(columnIndex)),
                rowIndex -> "frame " + (rowIndex + 1));
    }

    private void ensureRowExists(int rowIndex) {
        TableLimits.requireWithinLimits(Math.max(rows.size(), rowIndex + 1L), columnIndexByPath.size());
        while (rows.size() <= rowIndex) {
            rows.add(resizeRow(new double[0], columnIndexByPath.size()));
        }
    }

    /** Copies {@code values} to the specified length, truncating it or padding it with NaN. */
    private static double[] resizeRow(double[] values, int length) {
        double[] resized = Arrays.copyOf(values, length);
        Arrays.fill(resized, Math.min(values.length, length), length, Double.NaN);
        return resized;
    }

    private void flattenValue(String path, JsonParser parser, Map<String, Double> values) {
        String prefix = path.isEmpty() ? "" : path + ".";
        if (parser.currentToken() == JsonToken.START_OBJECT || parser.currentToken() == JsonToken.PROPERTY_NAME) {
            hasPropertyNames = true;
            for (JsonToken token = parser.currentToken().isStructStart() ? parser.nextToken() : parser.currentToken();
                    token == JsonToken.PROPERTY_NAME;
                    token = parser.nextToken()) {
                String name = prefix + parser.currentName();
                parser.nextToken();
                flattenValue(name, parser, values);
            }
        } else if (parser.currentToken() == JsonToken.START_ARRAY) {
            for (int itemIndex = 0; parser.nextToken() != JsonToken.END_ARRAY; itemIndex++) {
                flattenValue(prefix + itemIndex, parser, values);
            }
        } else if (parser.currentToken() != JsonToken.VALUE_NULL || (!hasPropertyNames && !path.isEmpty())) {
            // Nulls among named values are skipped and create no column, because one can replace a whole pose.
            parseValue(path, parser).ifPresent(value -> values.put(path, value));
            if (values.size() > MAX_VALUES_PER_FRAME) {
                TableLimits.requireWithinLimits(1, values.size());
            }
        }
    }

    /**
     * Converts the current token to a number: booleans to 0 or 1, timestamps to seconds, and other non-text tokens to
     * NaN. Returns an empty result for a named value that is other text, such as a joint name.
     */
    private OptionalDouble parseValue(String name, JsonParser parser) {
        JsonToken token = parser.currentToken();
        if (token != JsonToken.VALUE_STRING) {
            return OptionalDouble.of(
                    token != null && token.isNumeric()
                            ? parser.getDoubleValue()
                            : token != null && token.isBoolean() ? (parser.getBooleanValue() ? 1 : 0) : Double.NaN);
        }
        String text = parser.getString().strip();
        if (NumberParser.isMissing(text)) {
            return hasPropertyNames ? OptionalDouble.empty() : OptionalDouble.of(Double.NaN);
        }
        boolean isTimestamp = TimestampParser.isTimestampLike(text);
        double value = isTimestamp
                ? timestampParserByPath
                        .computeIfAbsent(name, _ -> new TimestampParser())
                        .parseNext(text)
                : numberParser.parse(text, () -> MessageText.quote(name));
        if (!Double.isNaN(value) || TimestampParser.isDateOnly(text)) {
            return OptionalDouble.of(value);
        }
        if (isTimestamp || NumberParser.isNumberLike(text)) {
            throw new BadInputException(
                    "frame %d, %s: %s",
                    rows.size() + 1,
                    MessageText.quote(name),
                    isTimestamp ? TimestampParser.describeError(text) : NumberParser.describeError(text));
        }
        if (!hasPropertyNames) {
            throw new BadInputException("frame %d: %s", rows.size() + 1, NumberParser.describeError(text));
        }
        if (textErrorByPath.size() < MAX_VALUES_PER_FRAME) {
            textErrorByPath.putIfAbsent(
                    name,
                    "frame %d, %s: %s"
                            .formatted(rows.size() + 1, MessageText.quote(name), NumberParser.describeError(text)));
        }
        return OptionalDouble.empty();
    }
}
