package dev.polyview.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** A plain-text table. Numeric columns are right-aligned. */
final class TextTable {
    private static final Pattern NUMBER = Pattern.compile("[-+]?[0-9.,]*%?");

    private final List<List<String>> rows = new ArrayList<>();

    TextTable(String... header) {
        rows.add(List.of(header));
    }

    void addRow(Object... cells) {
        rows.add(Stream.of(cells).map(TextTable::formatCell).toList());
    }

    void print() {
        String format = IntStream.range(0, rows.getFirst().size())
                .mapToObj(column -> "  %"
                        + (rows.stream()
                                        .skip(1)
                                        .allMatch(row ->
                                                NUMBER.matcher(row.get(column)).matches())
                                ? ""
                                : "-")
                        + rows.stream()
                                .mapToInt(row -> row.get(column).length())
                                .max()
                                .orElseThrow() + "s")
                .collect(Collectors.joining());
        System.out.println();
        rows.forEach(row -> System.out.println(format.formatted(row.toArray()).stripTrailing()));
    }

    static String formatCell(Object cell) {
        return switch (cell) {
            case ArrayNode list -> list.valueStream().map(TextTable::formatCell).collect(Collectors.joining(", "));
            case JsonNode value -> value.isNull() || value.isMissingNode() ? "-" : value.asString();
            default -> cell.toString();
        };
    }
}
