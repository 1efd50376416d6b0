package dev.polyview.testsupport;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Encodes NumPy .npy files for tests. */
public final class NpyFiles {
    private static final int HEADER_ALIGNMENT_BYTES = 64;

    private NpyFiles() {}

    /** Encodes a little-endian float64 matrix with one row for each frame. */
    public static byte[] encode(double[][] frames) {
        int columnCount = frames.length == 0 ? 0 : frames[0].length;
        ByteBuffer data =
                ByteBuffer.allocate(frames.length * columnCount * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        Arrays.stream(frames).flatMapToDouble(Arrays::stream).forEachOrdered(data::putDouble);
        return encode(1, "'<f8'", false, "(" + frames.length + ", " + columnCount + ")", data.array());
    }

    /** Encodes a file without validation. {@code dtype} and {@code shape} are Python literals for the header. */
    public static byte[] encode(int version, String dtype, boolean fortranOrder, String shape, byte[] data) {
        String dictionary = "{'descr': %s, 'fortran_order': %s, 'shape': %s, }"
                .formatted(dtype, fortranOrder ? "True" : "False", shape);
        int prefixBytes = version == 1 ? 10 : 12;
        String header = dictionary
                + " ".repeat(HEADER_ALIGNMENT_BYTES - 1 - (prefixBytes + dictionary.length()) % HEADER_ALIGNMENT_BYTES)
                + "\n";
        ByteBuffer file = ByteBuffer.allocate(prefixBytes + header.length() + data.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put("\u0093NUMPY".getBytes(StandardCharsets.ISO_8859_1))
                .putShort((short) version)
                .putInt(header.length());
        return file.position(prefixBytes)
                .put(header.getBytes(StandardCharsets.US_ASCII))
                .put(data)
                .array();
    }
}
