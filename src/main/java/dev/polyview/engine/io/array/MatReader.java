package dev.polyview.engine.io.array;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.FileSignature;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import us.hebi.matlab.mat.types.Array;
import us.hebi.matlab.mat.types.MatFile;
import us.hebi.matlab.mat.types.Matrix;
import us.hebi.matlab.mat.types.Struct;

/** Opens a MAT-file of versions 5 to 7.3, and lists the numeric arrays in its variables and structs. */
final class MatReader {
    private static final String VERSION_5_HEADER = "MATLAB 5.0 MAT-file";
    private static final String VERSION_7_3_HEADER = "MATLAB 7.3 MAT-file";

    /**
     * An open file is held entirely in memory, so a file whose uncompressed size can exceed this is read under {@link
     * #LARGE_FILE_LOCK}. That includes every version 7.3 file.
     */
    private static final int MAX_SMALL_FILE_BYTES = 8_000_000;

    private static final Object LARGE_FILE_LOCK = new Object();

    private MatReader() {}

    static <R> R withOpenFile(Path file, Function<ArrayFile, R> action) throws IOException {
        FileSignature.MATLAB.rejectMismatch(file);
        String header;
        try (InputStream in = Files.newInputStream(file)) {
            header = new String(in.readNBytes(VERSION_5_HEADER.length()), StandardCharsets.ISO_8859_1);
        }
        if (header.equals(VERSION_7_3_HEADER)) {
            synchronized (LARGE_FILE_LOCK) {
                return HdfMatReader.withOpenFile(file, action);
            }
        }
        if (!header.equals(VERSION_5_HEADER)) {
            throw new BadInputException(
                    "the file is not a MAT-file of version 5 to 7.3; save it with save(..., '-v7')");
        }
        Optional<MatFile> smallFile = BoundedMatReader.read(file, MAX_SMALL_FILE_BYTES);
        if (smallFile.isPresent()) {
            return action.apply(toArrayFile(smallFile.get()));
        }
        synchronized (LARGE_FILE_LOCK) {
            Optional<MatFile> largeFile = BoundedMatReader.read(file, BoundedMatReader.MAX_UNCOMPRESSED_BYTES);
            return action.apply(toArrayFile(largeFile.orElseThrow(BoundedMatReader::createSizeLimitException)));
        }
    }

    private static ArrayFile toArrayFile(MatFile file) {
        List<LazyArray> arrays = new ArrayList<>();
        for (MatFile.Entry entry : file.getEntries()) {
            collectArrays(entry.getName(), entry.getValue(), arrays);
        }
        return new ArrayFile(arrays);
    }

    private static void collectArrays(String path, Array array, List<LazyArray> arrays) {
        if (array instanceof Struct struct && struct.getNumElements() == 1) {
            struct.getFieldNames()
                    .forEach(fieldName -> collectArrays(path + "." + fieldName, struct.get(fieldName), arrays));
        } else if (array instanceof Matrix matrix && matrix.getNumElements() > 0 && !matrix.isComplex()) {
            List<Long> shape =
                    Arrays.stream(matrix.getDimensions()).asLongStream().boxed().toList();
            arrays.add(new LazyArray(path, shape, true, true, () -> readValues(matrix)));
        }
    }

    private static DoubleSupplier readValues(Matrix matrix) {
        int[] nextIndex = {0};
        return () -> {
            try {
                return matrix.getDouble(nextIndex[0]++);
            } catch (IndexOutOfBoundsException _) {
                throw new BadInputException("the MATLAB file is corrupt");
            }
        };
    }
}
