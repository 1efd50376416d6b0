package dev.polyview.engine.io.array;

import dev.polyview.engine.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The header of a .npy file, in format versions 1 to 3.
 *
 * @param dataOffset the number of bytes before the first element
 * @param typeString the NumPy type string, such as {@code <f8}, or {@code [} for a structured type
 */
record NpyHeader(int dataOffset, String typeString, boolean fortranOrder, List<Long> shape) {
    private static final byte[] MAGIC = "\u0093NUMPY".getBytes(StandardCharsets.ISO_8859_1);
    private static final int MAX_DICTIONARY_BYTES = 1 << 20;
    private static final Pattern TYPE_ENTRY = compileEntryPattern("descr", "['\"]?(\\[|[^'\"]+)");
    private static final Pattern FORTRAN_ORDER_ENTRY = compileEntryPattern("fortran_order", "(True|False)");
    private static final Pattern SHAPE_ENTRY = compileEntryPattern("shape", "\\(([\\dL,\\s]{0,1000})\\)");
    private static final Pattern AXIS_LENGTH = Pattern.compile("\\d{1,18}");

    static NpyHeader read(InputStream in) throws IOException {
        if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
            throw new BadInputException("the file is not a NumPy array; write it with numpy.save");
        }
        int version = Byte.toUnsignedInt(readHeaderBytes(in, 2)[0]);
        if (version < 1 || version > 3) {
            throw new BadInputException(
                    ".npy format version %d is unsupported; the supported versions are 1 to 3", version);
        }
        int lengthFieldBytes = version == 1 ? Short.BYTES : Integer.BYTES;
        int dictionaryBytes = ByteBuffer.wrap(Arrays.copyOf(readHeaderBytes(in, lengthFieldBytes), Integer.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getInt();
        if (dictionaryBytes < 0 || dictionaryBytes > MAX_DICTIONARY_BYTES) {
            throw createCorruptHeaderException();
        }
        String dictionary = new String(readHeaderBytes(in, dictionaryBytes), StandardCharsets.ISO_8859_1);
        return new NpyHeader(
                MAGIC.length + 2 + lengthFieldBytes + dictionaryBytes,
                findValue(TYPE_ENTRY, dictionary),
                findValue(FORTRAN_ORDER_ENTRY, dictionary).equals("True"),
                AXIS_LENGTH
                        .matcher(findValue(SHAPE_ENTRY, dictionary))
                        .results()
                        .map(MatchResult::group)
                        .map(Long::valueOf)
                        .toList());
    }

    /**
     * Returns the array that this header describes, after checking that {@code fileBytes} matches the shape.
     *
     * @param openData supplies a stream that is positioned after the header
     */
    LazyArray toLazyArray(String name, long fileBytes, Supplier<InputStream> openData) {
        NpyType elementType = NpyType.of(typeString);
        LazyArray array =
                new LazyArray(name, shape, fortranOrder, false, () -> elementType.decodeValues(openData.get()));
        double expectedBytes = array.elementCount() * elementType.elementBytes();
        long actualBytes = fileBytes - dataOffset;
        if (expectedBytes != (double) actualBytes) {
            throw new BadInputException(
                    "the file %s: shape %s requires %,.0f data bytes, but the file has %,d",
                    expectedBytes > (double) actualBytes ? "is truncated" : "contains more than one array",
                    shape,
                    expectedBytes,
                    actualBytes);
        }
        return array;
    }

    private static Pattern compileEntryPattern(String key, String valueRegex) {
        return Pattern.compile("['\"]" + key + "['\"]\\s*:\\s*" + valueRegex);
    }

    private static String findValue(Pattern entryPattern, String dictionary) {
        Matcher matcher = entryPattern.matcher(dictionary);
        if (!matcher.find()) {
            throw createCorruptHeaderException();
        }
        return matcher.group(1);
    }

    private static byte[] readHeaderBytes(InputStream in, int byteCount) throws IOException {
        byte[] bytes = in.readNBytes(byteCount);
        if (bytes.length < byteCount) {
            throw new BadInputException("the file is truncated within its header");
        }
        return bytes;
    }

    private static BadInputException createCorruptHeaderException() {
        return new BadInputException("the .npy header is corrupt");
    }
}
