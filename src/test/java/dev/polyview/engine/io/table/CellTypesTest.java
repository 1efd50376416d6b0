package dev.polyview.engine.io.table;

import static dev.polyview.testsupport.TableFixtures.assertRejected;
import static dev.polyview.testsupport.TableFixtures.getTimestamps;
import static dev.polyview.testsupport.TableFixtures.readCsv;
import static dev.polyview.testsupport.TableFixtures.readJson;
import static dev.polyview.testsupport.TableFixtures.readTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.descriptor.FeatureExtractor;
import dev.polyview.engine.descriptor.FrameFeatures;
import dev.polyview.testsupport.TableFiles;
import dev.polyview.testsupport.WaveTables;
import java.io.IOException;
import java.util.List;
import java.util.function.IntFunction;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Cells whose meaning depends on their format or on their column's other values. */
class CellTypesTest {
    private static final double[][] FRAMES = WaveTables.generateWave(0, 60, 1);

    @Test
    void columnWithALabelsNameIsAFeatureOnlyIfItIsASignal() {
        assertThat(readCsv(WaveTables.toCsv("activity", index -> Math.sin(index / 5.0), FRAMES))
                        .columnNames())
                .contains("activity");
        for (IntFunction<Object> cells :
                List.<IntFunction<Object>>of(_ -> 3, index -> index / 25, index -> index, _ -> "walk")) {
            Table table = readCsv(WaveTables.toCsv("activity", cells, FRAMES));

            assertThat(table.columnNames()).containsExactly("x", "y", "z");
            assertThat(new FrameFeatures(FeatureExtractor.extract(table).bytes()).labelColumnNames())
                    .containsExactly("activity");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mmss.0", "mm:ss.0", "mm:ss", "[h]:mm:ss", "ss.000", "[s].00"})
    void excelTimeFormatsAreFractionsOfADay(String format) throws IOException {
        byte[] workbook = TableFiles.encodeWorkbook(book -> {
            Worksheet sheet = book.newWorksheet("values");
            sheet.value(0, 0, "time");
            sheet.value(0, 1, "x");
            for (int row = 1; row <= 250; row++) {
                sheet.value(row, 0, (row - 1) / 50.0 / 86_400);
                sheet.style(row, 0).format(format).set();
                sheet.value(row, 1, Math.sin(row));
                sheet.style(row, 1).format("0.00 m/s").set();
            }
        });

        Table table = readTable("take.xlsx", workbook);

        assertThat(getTimestamps(table)[249]).isCloseTo(4.98, within(1e-6));
        assertThat(table.values().get(0, 0)).isEqualTo(Math.sin(1));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"1.234,5 | thousands separators", "25:61:61 | timestamp format"})
    void unreadableJsonTextIsNotAMissingValue(String cell, String expectedMessage) {
        assertRejected(() -> readJson("[{'x': 1, 'y': 2}, {'x': '" + cell + "', 'y': 3}]"), expectedMessage);
    }
}
