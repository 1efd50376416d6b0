package dev.polyview.engine.io.array;

import static dev.polyview.testsupport.TableFixtures.assertRejected;
import static dev.polyview.testsupport.TableFixtures.readNpy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.engine.io.table.Table;
import dev.polyview.testsupport.NpyFiles;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.ejml.data.DMatrixRMaj;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NpyReaderTest {
    @ParameterizedTest
    @CsvSource({
        "<f2, 00c1, -2.5",
        ">f2, c100, -2.5",
        "<f4, 0000c03f, 1.5",
        ">f8, 3ff8000000000000, 1.5",
        "|i1, fe, -2",
        "<i2, feff, -2",
        ">i4, fffffffe, -2",
        "<i8, feffffffffffffff, -2",
        "|u1, fe, 254",
        "<u2, feff, 65534",
        ">u4, fffffffe, 4294967294",
        "<u8, 0000000001000000, 4294967296",
        "|b1, 01, 1"
    })
    void readsEveryNumericType(String dtype, String hex, double expectedValue) {
        byte[] file = NpyFiles.encode(
                1, "'" + dtype + "'", false, "(1,)", HexFormat.of().parseHex(hex));
        assertThat(readNpy(file).values().data).containsExactly(expectedValue);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void readsVectorAsOneColumnInEveryFormatVersion(int version) {
        Table table = readNpy(NpyFiles.encode(version, "'|i1'", false, "(3,)", new byte[] {5, 3, 4}));
        assertThat(table.values().get2DData()).isDeepEqualTo(new double[][] {{5}, {3}, {4}});
        assertThat(table.columnNames()).isEmpty();
    }

    @Test
    void flattensFeatureAxesInRowMajorOrderForBothStorageOrders() {
        byte[] rowMajor = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
        byte[] columnMajor = {0, 6, 3, 9, 1, 7, 4, 10, 2, 8, 5, 11};
        double[][] expected = {{0, 1, 2, 3, 4, 5}, {6, 7, 8, 9, 10, 11}};
        assertThat(readNpy(NpyFiles.encode(1, "'|i1'", false, "(2, 2, 3)", rowMajor))
                        .values()
                        .get2DData())
                .isDeepEqualTo(expected);
        assertThat(readNpy(NpyFiles.encode(1, "'|i1'", true, "(2, 2, 3)", columnMajor))
                        .values()
                        .get2DData())
                .isDeepEqualTo(expected);
    }

    @Test
    void preservesFloat64ValuesExactlyAcrossChunks() {
        Random random = new Random(1);
        double[][] frames = new double[3000][];
        Arrays.setAll(frames, _ -> random.doubles(7, 1e7, 1e7 + 1).toArray());
        assertThat(readNpy(NpyFiles.encode(frames)).values().data).isEqualTo(new DMatrixRMaj(frames).data);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            '|O';              (1,);                        8;       Python objects
            '<c8';             (1,);                        8;       complex numbers
            '<U2';             (1,);                        8;       contains text
            [('x', '<f8')];    (1,);                        8;       structured records
            '<f8';             ();                          8;       no frames
            '<f8';             (0, 3);                      0;       no frames
            '<f8';             (2, 3);                      40;      truncated: shape [2, 3] requires 48 data bytes
            '<f8';             (4294967296, 4294967296);    0;       truncated
            '<f8';             (1,);                        16;      more than one array
            '<f8';             (-1, 2);                     16;      corrupt
            '|u1';             (1, 4097);                   4097;    column count 4,097
            '|u1';             (1000001,);                  1000001; maximum of 1,000,000 frames
            """)
    void rejectsUnsupportedTypesAndInvalidShapes(
            String dtype, String shape, int dataByteCount, String expectedMessage) {
        assertRejected(
                () -> readNpy(NpyFiles.encode(1, dtype, false, shape, new byte[dataByteCount])), expectedMessage);
    }

    @Test
    void rejectsFileTruncatedAtAnyOffset() {
        byte[] file = NpyFiles.encode(new double[][] {{1, 2}});
        for (int length = 6; length < file.length; length++) {
            byte[] truncated = Arrays.copyOf(file, length);
            assertRejected(() -> readNpy(truncated), "truncated");
        }
    }

    @Test
    void reportsDetectedFormatWhenSignatureDoesNotMatch() {
        assertRejected(() -> readNpy(new byte[0]), "empty");
        assertRejected(() -> readNpy(encodeLatin1("\0\0\0 ftypisom")), "is a video, not a NumPy array");
        assertRejected(() -> readNpy(encodeLatin1("PK\3\4abc")), "zip archive");
        assertRejected(() -> readNpy(encodeLatin1("x,y\n1,2\n")), "is text");
        assertRejected(() -> readNpy(new byte[100]), "not a NumPy array");
    }

    private static byte[] encodeLatin1(String text) {
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }
}
