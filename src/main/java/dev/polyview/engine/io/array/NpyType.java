package dev.polyview.engine.io.array;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.MessageText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;

/**
 * The element type (dtype) of a NumPy array.
 *
 * @param decoder reads one element from a buffer and advances the buffer's position
 */
record NpyType(int elementBytes, ByteOrder byteOrder, ToDoubleFunction<ByteBuffer> decoder) {
    private static final int CHUNK_BYTES = 1 << 16;

    static boolean isNumeric(String typeString) {
        return typeString.matches("[<>|=]?[fiub]\\d");
    }

    /** Parses a type string such as {@code <f8}, and rejects unsupported types. */
    static NpyType of(String typeString) {
        String typeCode = typeString.replaceFirst("^[<>|=]", "");
        ToDoubleFunction<ByteBuffer> decoder = switch (typeCode) {
            case "f2" -> buffer -> Float.float16ToFloat(buffer.getShort());
            case "f4" -> ByteBuffer::getFloat;
            case "f8" -> ByteBuffer::getDouble;
            case "i1" -> ByteBuffer::get;
            case "i2" -> ByteBuffer::getShort;
            case "i4" -> ByteBuffer::getInt;
            case "i8" -> buffer -> (double) buffer.getLong();
            case "u1", "b1" -> buffer -> Byte.toUnsignedInt(buffer.get());
            case "u2" -> buffer -> Short.toUnsignedInt(buffer.getShort());
            case "u4" -> buffer -> (double) Integer.toUnsignedLong(buffer.getInt());
            case "u8" -> buffer -> unsignedToDouble(buffer.getLong());
            default ->
                throw new BadInputException(
                        "the array contains %s; save it with dtype float32 or float64", describeType(typeCode));
        };
        ByteOrder order = typeString.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        return new NpyType(Integer.parseInt(typeCode.substring(1)), order, decoder);
    }

    /** Returns a supplier that decodes the next element of {@code in} on each call. */
    DoubleSupplier decodeValues(InputStream in) {
        ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES).order(byteOrder).limit(0);
        return () -> {
            if (!chunk.hasRemaining()) {
                refillChunk(chunk, in);
            }
            return decoder.applyAsDouble(chunk);
        };
    }

    private static void refillChunk(ByteBuffer chunk, InputStream in) {
        try {
            chunk.clear().put(in.readNBytes(CHUNK_BYTES)).flip();
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }

    private static double unsignedToDouble(long bits) {
        return (double) bits + (bits < 0 ? 0x1p64 : 0);
    }

    private static String describeType(String typeCode) {
        return switch (typeCode.isEmpty() ? ' ' : typeCode.charAt(0)) {
            case 'O' -> "Python objects";
            case '[', 'V' -> "structured records";
            case 'c' -> "complex numbers";
            case 'U', 'S' -> "text";
            default -> "values of type " + MessageText.quote(typeCode);
        };
    }
}
