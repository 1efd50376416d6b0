package dev.polyview.testsupport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.checksum.ChecksumUtils;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOConsumer;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.Matrix;

/** Encodes the same small table (30 frames at 50 Hz with two features) in each supported format. */
public final class TableFiles {
    public static final double[][] VALUES = IntStream.range(0, 30)
            .mapToObj(frameIndex -> new double[] {Math.sin(frameIndex / 5.0), 7 + Math.cos(frameIndex / 4.0)})
            .toArray(double[][]::new);
    public static final double[] TIMESTAMP_SECONDS =
            IntStream.range(0, 30).mapToDouble(frameIndex -> frameIndex / 50.0).toArray();

    private TableFiles() {}

    /** Encodes the table in the format of {@code extension}. The .npy and .mat files have no timestamps. */
    public static byte[] encode(String extension) throws IOException {
        return switch (extension) {
            case "csv" -> formatFrames("time,x,y\n", "%s,%s,%s", "\n", "\n");
            case "json" -> formatFrames("[", "{\"time\": %s, \"x\": %s, \"y\": %s}", ",", "]");
            case "jsonl" ->
                formatFrames("", "{\"time\": %s, \"hand\": {\"x\": %s, \"y\": %s}, \"device\": \"left\"}", "\n", "\n");
            case "npy" -> NpyFiles.encode(VALUES);
            case "npz" ->
                ZipFixtures.of(new TreeMap<>(Map.of(
                        "values.npy", NpyFiles.encode(VALUES),
                        "time.npy",
                                NpyFiles.encode(Arrays.stream(TIMESTAMP_SECONDS)
                                        .mapToObj(time -> new double[] {time})
                                        .toArray(double[][]::new)),
                        "names.npy", NpyFiles.encode(1, "'<U1'", false, "(2,)", new byte[8]))));
            case "xlsx" -> encodeWorkbook(workbook -> fillWorksheet(workbook.newWorksheet("values")));
            case "mat" ->
                captureFileBytes(file -> Mat5.writeToFile(
                        Mat5.newMatFile()
                                .addArray(
                                        "recording",
                                        Mat5.newStruct()
                                                .set("values", createMatlabMatrix())
                                                .set("rate", Mat5.newScalar(50))),
                        file.toFile()));
            case "v73.mat" -> encodeMatVersion73();
            default -> throw new IllegalArgumentException(extension);
        };
    }

    private static byte[] formatFrames(String prefix, String frameFormat, String delimiter, String suffix) {
        return IntStream.range(0, TIMESTAMP_SECONDS.length)
                .mapToObj(i -> frameFormat.formatted(TIMESTAMP_SECONDS[i], VALUES[i][0], VALUES[i][1]))
                .collect(Collectors.joining(delimiter, prefix, suffix))
                .getBytes(UTF_8);
    }

    public static byte[] encodeWorkbook(Consumer<Workbook> initializer) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Workbook workbook = new Workbook(bytes, "test", "1.0")) {
            initializer.accept(workbook);
        }
        return bytes.toByteArray();
    }

    /** Writes the table below a title row, with date-formatted timestamps and values displayed to two decimals. */
    public static void fillWorksheet(Worksheet sheet) {
        sheet.value(0, 0, "Left wrist");
        List.of("Time", "x", "y").forEach(name -> sheet.value(2, "Txy".indexOf(name.charAt(0)), name));
        for (int frameIndex = 0; frameIndex < TIMESTAMP_SECONDS.length; frameIndex++) {
            sheet.value(3 + frameIndex, 0, 45_000.5 + TIMESTAMP_SECONDS[frameIndex] / 86_400);
            sheet.style(3 + frameIndex, 0).format("dd/mm/yyyy hh:mm:ss.000").set();
            for (int columnIndex = 1; columnIndex <= 2; columnIndex++) {
                sheet.value(3 + frameIndex, columnIndex, VALUES[frameIndex][columnIndex - 1]);
                sheet.style(3 + frameIndex, columnIndex).format("0.00 \"deg\"").set();
            }
        }
    }

    private static Matrix createMatlabMatrix() {
        Matrix matrix = Mat5.newMatrix(VALUES.length, 2);
        IntStream.range(0, 2 * VALUES.length).forEach(i -> matrix.setDouble(i / 2, i % 2, VALUES[i / 2][i % 2]));
        return matrix;
    }

    /** Encodes a version 7.3 MAT-file: a 512-byte MATLAB header followed by HDF5 with the axes reversed. */
    private static byte[] encodeMatVersion73() throws IOException {
        byte[] hdfBytes = captureFileBytes(file -> {
            try (WritableHdfFile out = HdfFile.write(file)) {
                out.putGroup("recording")
                        .putDataset(
                                "values",
                                CommonOps_DDRM.transpose(new DMatrixRMaj(VALUES), null)
                                        .get2DData());
            }
        });
        ByteBuffer file = ByteBuffer.allocate(512 + hdfBytes.length).order(ByteOrder.LITTLE_ENDIAN);
        // The superblock's base address (offset 12) and checksum (offset 44) must account for the MATLAB header.
        file.put("MATLAB 7.3 MAT-file".getBytes(UTF_8)).put(512, hdfBytes).putLong(512 + 12, 512);
        return file.putInt(512 + 44, ChecksumUtils.checksum(Arrays.copyOfRange(file.array(), 512, 512 + 44)))
                .array();
    }

    private static byte[] captureFileBytes(IOConsumer<Path> writer) throws IOException {
        Path file = Files.createTempFile("table", null);
        try {
            writer.accept(file);
            return Files.readAllBytes(file);
        } finally {
            Files.delete(file);
        }
    }
}
