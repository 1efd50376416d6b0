package dev.polyview.engine.io.array;

import dev.polyview.engine.BadInputException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import us.hebi.matlab.mat.format.BufferAllocator;
import us.hebi.matlab.mat.format.Mat5Reader;
import us.hebi.matlab.mat.format.Mat5Tag;
import us.hebi.matlab.mat.format.Mat5Type;
import us.hebi.matlab.mat.types.Array;
import us.hebi.matlab.mat.types.MatFile;
import us.hebi.matlab.mat.types.Source;
import us.hebi.matlab.mat.types.Sources;

/**
 * Reads a MAT-file of versions 5 to 7 within a memory budget. The superclass alone would allocate any size that the
 * file declares.
 */
final class BoundedMatReader extends Mat5Reader {
    static final int MAX_UNCOMPRESSED_BYTES = 256_000_000;

    static final int MAX_NESTING_DEPTH = 32;

    /** The approximate heap size of the Java objects that represent one array or one tag. */
    private static final int OVERHEAD_BYTES = 64;

    private final MemoryBudget budget;
    private int depth;

    private BoundedMatReader(Source source, MemoryBudget budget) {
        super(source);
        this.budget = budget;
        setBufferAllocator(budget);
        disableSubsystemProcessing();
    }

    /** Reads {@code file}, or returns an empty result if its uncompressed content needs more than {@code maxBytes}. */
    static Optional<MatFile> read(Path file, int maxBytes) {
        MemoryBudget budget = new MemoryBudget(maxBytes);
        try (Source source = Sources.wrapInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            return Optional.of(new BoundedMatReader(source, budget).readMat());
        } catch (IOException exception) {
            if (budget.isExhausted) {
                return Optional.empty();
            }
            // Mat5Reader wraps the original exception in an IOException.
            throw switch (exception.getCause()) {
                case BadInputException limitException -> limitException;
                case EOFException _ -> new BadInputException("the MATLAB file is truncated");
                case null, default -> new BadInputException("the MATLAB file is corrupt");
            };
        }
    }

    @Override
    protected Mat5Reader createChildReader(Source inflatedSource) {
        return new BoundedMatReader(inflatedSource, budget);
    }

    @Override
    protected Mat5Tag readTagWithExpectedType(Mat5Type expectedType) throws IOException {
        Mat5Tag tag = super.readTagWithExpectedType(expectedType);
        // A matrix tag's size includes its subelements, which are charged when their tags are read.
        budget.charge(
                OVERHEAD_BYTES + (expectedType == Mat5Type.Matrix ? 0 : Integer.toUnsignedLong(tag.getNumBytes())));
        return tag;
    }

    @Override
    protected Array readCell(EntryHeader header) throws IOException {
        budget.charge((long) OVERHEAD_BYTES * header.getNumElements());
        return super.readCell(header);
    }

    @Override
    protected Array[][] readValues(EntryHeader header, int fieldCount, String[] fieldNames) throws IOException {
        budget.charge((long) OVERHEAD_BYTES * Math.max(1, fieldCount) * header.getNumElements());
        return super.readValues(header, fieldCount, fieldNames);
    }

    @Override
    protected Array readNestedArray() throws IOException {
        if (++depth > MAX_NESTING_DEPTH) {
            throw new BadInputException(
                    "the nesting depth of the MATLAB file's structs and cells exceeds the maximum of %d",
                    MAX_NESTING_DEPTH);
        }
        Array array = super.readNestedArray();
        depth--;
        return array;
    }

    static BadInputException createSizeLimitException() {
        return new BadInputException(
                "the MATLAB file's uncompressed size exceeds the maximum of %,d bytes;"
                        + " split it into several files, and save masks as logical arrays",
                MAX_UNCOMPRESSED_BYTES);
    }

    /** A buffer allocator that counts bytes, and throws when their total exceeds the budget. */
    private static final class MemoryBudget implements BufferAllocator {
        private long remainingBytes;
        private boolean isExhausted;

        MemoryBudget(long maxBytes) {
            remainingBytes = maxBytes;
        }

        void charge(long byteCount) {
            if (byteCount < 0 || byteCount > remainingBytes) {
                isExhausted = true;
                throw createSizeLimitException();
            }
            remainingBytes -= byteCount;
        }

        @Override
        public ByteBuffer allocate(int byteCount) {
            charge(byteCount);
            return ByteBuffer.allocate(byteCount);
        }

        @Override
        public void release(ByteBuffer buffer) {}
    }
}
