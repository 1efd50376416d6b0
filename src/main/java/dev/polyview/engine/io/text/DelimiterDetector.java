package dev.polyview.engine.io.text;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.FileSignature;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.function.IOSupplier;

/**
 * Detects the delimiter of a text table: the one that a {@code sep=} line declares, or otherwise the one that splits
 * the most rows into the same number of cells.
 */
public final class DelimiterDetector {
    /** In order of precedence for equal scores. The comma is last because it is also a decimal separator. */
    private static final List<Character> DELIMITERS = List.of('\t', ';', '|', ',');

    private static final int TAIL_ROW_COUNT = 9;

    private DelimiterDetector() {}

    static CsvRowSource detect(Path path) throws IOException {
        FileSignature.TEXT.rejectMismatch(path);
        return detect(() -> Files.newInputStream(path));
    }

    /** {@code content} opens the text from its start, once for each candidate. */
    public static CsvRowSource detect(IOSupplier<InputStream> content) throws IOException {
        CsvRowSource bestCandidate = new CsvRowSource(content, ',');
        long bestScore = 0;
        for (char delimiter : DELIMITERS) {
            CsvRowSource candidate = new CsvRowSource(content, delimiter);
            long score = computeScore(candidate);
            if (score > bestScore) {
                bestCandidate = candidate;
                bestScore = score;
            }
        }
        // Spaces also occur in names, titles and dates, so the space is chosen only if no other delimiter fits.
        CsvRowSource spaceDelimited = new CsvRowSource(content, ' ');
        return bestScore == 0 && computeScore(spaceDelimited) > 0 ? spaceDelimited : bestCandidate;
    }

    /** Returns whether {@code row} is Excel's delimiter declaration, such as {@code sep=;}. */
    public static boolean isDelimiterDeclaration(TextRow row) {
        return row.cellCount() > 1 && row.getCell(0).equalsIgnoreCase("sep=");
    }

    /**
     * Returns the largest number of sampled rows that {@code candidate} splits into the same number of cells, 0 if its
     * delimiter does not fit, or {@link Long#MAX_VALUE} if the file declares that delimiter.
     */
    private static long computeScore(CsvRowSource candidate) throws IOException {
        List<TextRow> rows;
        try {
            rows = candidate.readHead().stream().filter(row -> !row.isComment()).toList();
        } catch (BadInputException _) {
            // A wrong delimiter can make quoted fields malformed. If the file itself is invalid, the error recurs when
            // the file is read.
            return 0;
        }
        if (!rows.isEmpty() && isDelimiterDeclaration(rows.getFirst())) {
            return Long.MAX_VALUE;
        }
        // Title rows can precede the data, so the delimiter must split only a majority of the sample's last rows.
        List<TextRow> tailRows = rows.subList(Math.max(0, rows.size() - TAIL_ROW_COUNT), rows.size());
        if (2 * tailRows.stream().filter(DelimiterDetector::isSplit).count() <= tailRows.size()) {
            return 0;
        }
        return rows.stream()
                .filter(DelimiterDetector::isSplit)
                .collect(groupingBy(TextRow::cellCount, counting()))
                .values()
                .stream()
                .reduce(0L, Math::max);
    }

    /** Returns whether the delimiter splits {@code row}. In "1,\t2" the tab is padding, not a delimiter. */
    private static boolean isSplit(TextRow row) {
        return row.cellCount() > 1 && !row.getCell(0).endsWith(",");
    }
}
