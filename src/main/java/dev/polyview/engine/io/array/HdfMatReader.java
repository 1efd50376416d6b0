package dev.polyview.engine.io.array;

import dev.polyview.engine.BadInputException;
import io.jhdf.HdfFile;
import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import io.jhdf.api.Group;
import io.jhdf.api.Node;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Lists the numeric arrays of a version 7.3 MAT-file, which is an HDF5 file. Links are never followed, because they can
 * refer to other files.
 */
final class HdfMatReader {
    private static final Set<String> NUMERIC_CLASSES = Set.of(
            "double", "single", "logical", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64");

    private final List<LazyArray> arrays = new ArrayList<>();
    private int nodeCount;

    private HdfMatReader() {}

    static <R> R withOpenFile(Path file, Function<ArrayFile, R> action) {
        try (HdfFile hdfFile = translateErrors(() -> new HdfFile(file))) {
            return action.apply(translateErrors(() -> new ArrayFile(new HdfMatReader().collectArrays("", hdfFile, 0))));
        }
    }

    private List<LazyArray> collectArrays(String pathPrefix, Group group, int depth) {
        for (Node node : group) {
            if (++nodeCount > ArrayFile.MAX_ARRAYS || depth > BoundedMatReader.MAX_NESTING_DEPTH) {
                throw new BadInputException(
                        "the MATLAB file exceeds the maximum of %,d variables and fields, or %d nesting levels",
                        ArrayFile.MAX_ARRAYS, BoundedMatReader.MAX_NESTING_DEPTH);
            }
            // MATLAB stores the contents of cells and objects in internal groups such as #refs#.
            if (node.isLink() || node.getName().startsWith("#")) {
                continue;
            }
            if (node instanceof Group struct) {
                collectArrays(pathPrefix + node.getName() + ".", struct, depth + 1);
            } else if (node instanceof Dataset dataset && isNumeric(dataset)) {
                // MATLAB writes column-major arrays to row-major HDF5 with their dimensions reversed.
                List<Long> hdfShape = Arrays.stream(dataset.getDimensions())
                        .asLongStream()
                        .boxed()
                        .toList();
                arrays.add(new LazyArray(
                        pathPrefix + node.getName(), hdfShape.reversed(), true, true, () -> readValues(dataset)));
            }
        }
        return arrays;
    }

    private static boolean isNumeric(Dataset dataset) {
        Attribute matlabClass = dataset.getAttribute("MATLAB_class");
        return (matlabClass == null || NUMERIC_CLASSES.contains(String.valueOf(matlabClass.getData())))
                && dataset.getAttribute("MATLAB_empty") == null
                && dataset.getJavaType().isPrimitive()
                && !dataset.isScalar()
                && !dataset.isEmpty();
    }

    private static DoubleSupplier readValues(Dataset dataset) {
        Object elements = translateErrors(() -> {
            if (dataset.getSizeInBytes() > BoundedMatReader.MAX_UNCOMPRESSED_BYTES) {
                throw BoundedMatReader.createSizeLimitException();
            }
            return dataset.getDataFlat();
        });
        int[] nextIndex = {0};
        return () -> Array.getDouble(elements, nextIndex[0]++);
    }

    /**
     * Runs a jHDF operation, and reports its failure as a corrupt file. jHDF does not validate lengths and addresses,
     * so corrupt input can cause any runtime exception, exhaust the heap or overflow the stack.
     */
    private static <T> T translateErrors(Supplier<T> operation) {
        try {
            return operation.get();
        } catch (BadInputException limitException) {
            throw limitException;
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError _) {
            throw new BadInputException("the MATLAB file is truncated or corrupt");
        }
    }
}
