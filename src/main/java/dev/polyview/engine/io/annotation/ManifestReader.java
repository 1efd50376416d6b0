package dev.polyview.engine.io.annotation;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.table.ColumnRole;
import dev.polyview.engine.io.text.NumberParser;
import dev.polyview.engine.io.text.RowSource;
import dev.polyview.engine.io.text.TextRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses and validates the rows of a manifest, and collects all validation errors. */
final class ManifestReader {
    static final int MAX_ROWS = 200_000;

    private static final List<String> REQUIRED_COLUMNS = List.of("sequence", "actor", "label", "view", "file");
    private static final List<String> OPTIONAL_COLUMNS =
            List.of("mask", "boxes", "labels", "start", "end", "offset", "rate");

    private final List<String> columnNames;
    private final NumberParser numberParser = new NumberParser();
    private final List<Manifest.Row> rows = new ArrayList<>();
    private final List<String> errors = new ArrayList<>();

    private final boolean hasRequiredColumns;
    private int dataRowCount;

    private ManifestReader(TextRow header) {
        hasRequiredColumns = findMissingColumns(header).isEmpty();
        columnNames = getColumnNames(header);
        ColumnRole.requireDistinctNames(columnNames);
        for (String columnName : findMissingColumns(header)) {
            addError(
                    header,
                    "column '" + columnName + "' is missing; the required columns are "
                            + String.join(", ", REQUIRED_COLUMNS));
        }
    }

    static Manifest read(RowSource source) throws IOException {
        // The header may follow title rows, so it is the first leading row with the most required columns.
        TextRow header = source.readHead().stream()
                .min(Comparator.comparingInt(row -> findMissingColumns(row).size()))
                .orElseThrow(() -> new BadInputException("the file is empty"));
        ManifestReader reader = new ManifestReader(header);
        source.forEachRowAfter(header.lineNumber(), reader::parseRow);
        return reader.buildManifest();
    }

    private static List<String> getColumnNames(TextRow header) {
        return header.cells().stream()
                .map(columnName -> columnName.toLowerCase(Locale.ROOT))
                .toList();
    }

    private static List<String> findMissingColumns(TextRow header) {
        List<String> columnNames = getColumnNames(header);
        return REQUIRED_COLUMNS.stream()
                .filter(columnName -> !columnNames.contains(columnName)
                        && !(columnName.equals("label") && columnNames.contains("labels")))
                .toList();
    }

    private void parseRow(TextRow row) {
        // A row that starts with # but has enough cells is data, such as a sequence named #12.
        if (row.isEmpty() || (row.isComment() && row.cellCount() < REQUIRED_COLUMNS.size())) {
            return;
        }

        int previousErrorCount = errors.size();
        if (++dataRowCount > MAX_ROWS) {
            throw new BadInputException("the manifest exceeds the maximum of %,d rows; import it in parts", MAX_ROWS);
        }
        if (row.trimmedCellCount() > columnNames.size()) {
            addError(
                    row,
                    row.trimmedCellCount() + " cells, but the header has " + columnNames.size()
                            + "; quote cells that contain the delimiter");
        }
        String labelsPath = getOptionalPath(row, "labels");
        Manifest.Row parsed = new Manifest.Row(
                row.lineNumber(),
                getRequiredCell(row, "sequence"),
                getRequiredCell(row, "actor"),
                labelsPath == null ? getRequiredCell(row, "label") : "",
                getRequiredCell(row, "view"),
                normalizePath(getRequiredCell(row, "file")),
                getOptionalPath(row, "mask"),
                getOptionalPath(row, "boxes"),
                labelsPath,
                parseOptionalNumber(row, "start"),
                parseOptionalNumber(row, "end"),
                parseOptionalNumber(row, "offset"),
                parseOptionalNumber(row, "rate"),
                collectTags(row));
        if (parsed.start() != null && parsed.end() != null && parsed.end() <= parsed.start()) {
            addError(row, "end " + getCell(row, "end") + " must be greater than start " + getCell(row, "start"));
        }
        if (parsed.rate() != null && parsed.rate() <= 0) {
            addError(row, "rate " + getCell(row, "rate") + " must be greater than 0");
        }
        if (labelsPath != null && (parsed.start() != null || parsed.end() != null)) {
            addError(row, "start and end cannot be combined with labels, which determine the time ranges");
        }
        if (hasRequiredColumns && errors.size() == previousErrorCount) {
            rows.add(parsed);
        }
    }

    private @Nullable String getOptionalPath(TextRow row, String columnName) {
        return getCell(row, columnName).isEmpty() ? null : normalizePath(getCell(row, columnName));
    }

    private String getCell(TextRow row, String columnName) {
        int columnIndex = columnNames.indexOf(columnName);
        return columnIndex < 0 ? "" : row.getCell(columnIndex);
    }

    private String getRequiredCell(TextRow row, String columnName) {
        String cell = getCell(row, columnName);
        if (cell.isEmpty() && columnNames.contains(columnName)) {
            addError(row, columnName + " is empty");
        }
        return cell;
    }

    private static String normalizePath(String cell) {
        return cell.replace('\\', '/');
    }

    private @Nullable Double parseOptionalNumber(TextRow row, String columnName) {
        String cell = getCell(row, columnName);
        if (cell.isEmpty()) {
            return null;
        }
        double value = numberParser.parse(cell, () -> "line " + row.lineNumber() + ", " + columnName);
        if (Double.isFinite(value)) {
            return value;
        }
        addError(row, columnName + " " + NumberParser.describeError(cell));
        return null;
    }

    private Map<String, String> collectTags(TextRow row) {
        Map<String, String> tags = new LinkedHashMap<>();
        for (int columnIndex = 0; columnIndex < Math.min(columnNames.size(), row.cellCount()); columnIndex++) {
            String columnName = columnNames.get(columnIndex);
            boolean isTag = !columnName.isEmpty()
                    && !REQUIRED_COLUMNS.contains(columnName)
                    && !OPTIONAL_COLUMNS.contains(columnName);
            if (isTag && !row.getCell(columnIndex).isEmpty()) {
                tags.put(columnName, row.getCell(columnIndex));
            }
        }
        return Collections.unmodifiableMap(tags);
    }

    private void addError(TextRow row, String message) {
        errors.add("line " + row.lineNumber() + ": " + message);
    }

    private Manifest buildManifest() {
        numberParser.findAmbiguity().ifPresent(errors::add);
        if (dataRowCount == 0) {
            errors.add("the manifest has no rows below its header");
        }
        return new Manifest(List.copyOf(rows), List.copyOf(errors));
    }
}
