package dev.polyview.engine.io.table;

import static dev.polyview.testsupport.TableFixtures.assertRejected;
import static dev.polyview.testsupport.TableFixtures.readCsv;
import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextTableReaderTest {
    private static final double[][] EXPECTED_VALUES = {{1.5, -2}, {0.25, 4}};

    @ParameterizedTest
    @ValueSource(
            strings = {
                "x,Y\n1.5,-2\n0.25,4\n",
                "\uFEFFx,Y\r\n1.5,-2\r\n0.25,4",
                "x;Y\r1,5;-2\r0,25;4\r",
                "sep=;\nx;Y\n1,5;-2\n0,25;4\n",
                "x\tY\n1.5\t-2\n0.25\t4\n",
                "x|Y\n1.5|-2\n0.25|4\n",
                "   x     Y\n 1.5e0  -2 \n 0.25    4\n",
                "\"x\" \"Y\"\n1.5 -2\n0.25 4\n",
                "x,\tY\n1.5,\t-2\n0.25,\t4\n",
                " x , \"Y\" \n\"1,5\", \"-2\"\n\"0,25\" ,\u00A04\n",
                "x,Y,\n1.5,-2,\n\n  \n0.25,4,\n,,\n,,\n",
                "x,Y\n1.5,\u22122,\n0.25,4,\n",
                "Left wrist,\n,\nRate,50\nx,Y\n1.5,-2\n0.25,4\n",
                "# exported today\nx,Y\n# calibrated\n1.5,-2\n# paused\n0.25,4\n",
                "# x Y\n1.5 -2\n0.25 4\n",
                "# x,Y\n1.5,-2\n0.25,4\n",
                "x,Y\nm/s^2,[deg]\n1.5,-2\n0.25,4\n",
                ",x,Y\n7,1.5,-2\n0,0.25,4\n",
                "x,Y,Notes\n1.5,-2,slipped\n0.25,4,\n",
                "Subject_ID,x,label,Y\n3,1.5,walk,-2\n3,0.25,walk,4\n"
            })
    void readsNamedColumnsInEveryDialect(String text) {
        Table table = readCsv(text);
        assertThat(table.columnNames()).containsExactly("x", "Y");
        assertThat(table.values().get2DData()).isDeepEqualTo(EXPECTED_VALUES);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1.5,-2\n0.25,4\n",
                "1,5;-2\n0,25;4\n",
                "1.5,-2,\n0.25,4,\n",
                "sep=,\n1.5,-2\n0.25,4\n",
                "Left wrist,\n,\n1.5,-2\n0.25,4\n",
                "Left wrist\n1.5,-2\n0.25,4\n",
                "# from the left wrist\n1.5 -2\n0.25 4\n",
                "# left, wrist\n# 50, Hz\n# raw, in g\n1.5 -2\n0.25 4\n",
                "0,1\n1.5,-2\n0.25,4\n",
                ",0,1\n0,1.5,-2\n1,0.25,4\n",
                "0,1,label\n1.5,-2,walk\n0.25,4,walk\n"
            })
    void readsColumnsWithoutNames(String text) {
        Table table = readCsv(text);
        assertThat(table.columnNames()).isEmpty();
        assertThat(table.values().get2DData()).isDeepEqualTo(EXPECTED_VALUES);
    }

    @Test
    void readsUtf16WithByteOrderMark() {
        Table table = readCsv("\uFEFFhöhe\ty\r\n1.5\t-2\r\n".getBytes(StandardCharsets.UTF_16LE));
        assertThat(table.columnNames()).containsExactly("höhe", "y");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "NaN", "nan", "NA", "N/A", "null", "#N/A", "inf", "-Infinity"})
    void parsesMissingValueTokensAsNaN(String cell) {
        assertThat(readCsv("x\ty\tz\n" + cell + "\t2\t" + cell + "\n3\t" + cell + "\t4\n")
                        .values()
                        .data)
                .containsExactly(NaN, 2, NaN, 3, NaN, 4);
    }

    @Test
    void readsRowOfEmptyCellsAsMissingFrame() {
        assertThat(readCsv("x,y\n,\n1,2\n,\n3,4\n").values().data).containsExactly(NaN, NaN, 1, 2, NaN, NaN, 3, 4);
        assertThat(readCsv("acc x\n1\n\"\"\n\n3\n").values().data).containsExactly(1, NaN, 3);
        assertThat(readCsv("x,y\n" + ",\n".repeat(300) + "1,2\n").values().numRows)
                .isEqualTo(301);
    }

    @Test
    void readsConsecutiveIntegersAfterHeaderAsData() {
        assertThat(readCsv("x,y\n0,1\n5,2\n").values().data).containsExactly(0, 1, 5, 2);
    }

    @Test
    void resolvesAmbiguousCommaFromOtherNumbers() {
        assertThat(readCsv("x;y\n1,234;0,5\n").values().data).containsExactly(1.234, 0.5);
    }

    static Stream<Arguments> provideInvalidTables() {
        return Stream.of(
                arguments("", "is empty"),
                arguments("\n \n", "is empty"),
                arguments("x,y\n", "no numeric rows"),
                arguments("x,y\na,b\n", "no numeric rows"),
                arguments("x,y\nNaN,\n", "all values are missing"),
                arguments("x,y,z\n1,2,3\n4,5e", "truncated: line 3 has 2 cells, but the header has 3"),
                arguments("1,2,3\n4,5\n6,7,8\n", "line 2 has 2 cells, but the preceding rows have 3"),
                arguments("x,y\n1,5,2,5\n", "line 2 has 4 cells, but the header has 2"),
                arguments("x,y\n1,2\n3,oops\n", "line 3, column 'y': 'oops' is not a number"),
                arguments("x,y\nabout 1,2\n3,4\n", "line 2, column 'x': 'about 1'"),
                arguments("x,y\n1,2\nx,y\n3,4\n", "line 3, column 'x'"),
                arguments("1,2\n#DIV/0!,4\n", "line 2, column 1: '#DIV/0!'"),
                arguments("x,y\n1,2\n5f,4\n", "'5f' is not a number"),
                arguments("x,X\n1,2\n", "duplicate column name 'X'"),
                arguments("x,,y\n1,2,3\n", "column 2 has values but no name"),
                arguments("time,label\n0.1,walk\n0.2,walk\n", "no feature columns"),
                arguments("x;y\n1,234;5\n", "line 2, column 'x': '1,234' is ambiguous"),
                arguments("x;y\n1.234;0,5\n", "'1.234' is ambiguous"),
                arguments("x;y\n1.234,5;2.000,5\n1;2\n", "thousands separators"),
                arguments("x\n1,5\n2,5\n", "names one column"),
                arguments("x,y\n1,2e15\n", "line 2, column 'y': feature value 2.0E15 exceeds the maximum"),
                arguments("x,y\n1,\"2\n", "not well-formed"),
                arguments("x,y\n1,\0\n", "binary"),
                arguments("PK\3\4abc", "zip archive"),
                arguments("1.5,".repeat(4097) + "\n", "exceeds the maximum of 4,096"),
                arguments("1\n".repeat(1_000_001), "maximum of 1,000,000 frames"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("provideInvalidTables")
    void rejectsInvalidTableWithSpecificMessage(String text, String expectedMessage) {
        assertRejected(() -> readCsv(text), expectedMessage);
    }

    @Test
    void rejectsInvalidUtf8() {
        assertRejected(
                () -> readCsv("höhe,y\n1,2\n".getBytes(StandardCharsets.ISO_8859_1)), "line 1 is not valid UTF-8");
    }

    @Property(tries = 40, seed = "1")
    void roundTripsDoublesExactly(
            @ForAll @IntRange(min = 1, max = 300) int frameCount,
            @ForAll @IntRange(min = 2, max = 6) int columnCount,
            @ForAll @IntRange(max = 4) int delimiterIndex,
            @ForAll long seed) {
        String delimiter = List.of(",", ";", "\t", "|", "  ").get(delimiterIndex);
        double[] values = new Random(seed)
                .doubles((long) frameCount * columnCount, 1e7, 1e7 + 1)
                .toArray();
        StringBuilder text = new StringBuilder();
        for (int rowOffset = 0; rowOffset < values.length; rowOffset += columnCount) {
            text.append(Arrays.stream(values, rowOffset, rowOffset + columnCount)
                    .mapToObj(value -> Double.toString(value).replace('.', delimiter.equals(";") ? ',' : '.'))
                    .collect(Collectors.joining(delimiter, "", "\n")));
        }
        Table table = readCsv(text.toString());
        assertThat(table.values().numCols).isEqualTo(columnCount);
        assertThat(table.values().data).isEqualTo(values);
    }
}
