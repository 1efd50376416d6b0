package dev.polyview.engine.math;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.openblas.global.openblas;

/**
 * Loads OpenBLAS and limits it to one thread. The engine parallelises its computations itself, with a fixed order of
 * summation.
 */
final class OpenBlas {
    static {
        Loader.load(openblas.class);
        openblas.blas_set_num_threads(1);
    }

    private OpenBlas() {}

    /** Triggers the static initialiser, which loads the library. */
    static void load() {}

    /**
     * Returns a handle to a void OpenBLAS function that accesses Java arrays directly, whereas JavaCPP's bindings copy
     * each array. A critical call blocks garbage collection, so it must return within milliseconds.
     */
    static MethodHandle linkCriticalFunction(String functionName, MemoryLayout... parameterLayouts) {
        MemorySegment address =
                MemorySegment.ofAddress(Loader.addressof(functionName).address());
        return Linker.nativeLinker()
                .downcallHandle(address, FunctionDescriptor.ofVoid(parameterLayouts), Linker.Option.critical(true));
    }
}
