package dev.polyview.engine.pose;

import static java.util.Objects.requireNonNullElseGet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.tensorflowlite.BuiltinOpResolver;
import org.bytedeco.tensorflowlite.FlatBufferModel;
import org.bytedeco.tensorflowlite.Interpreter;
import org.bytedeco.tensorflowlite.InterpreterBuilder;

/**
 * A TensorFlow Lite network with one float input. It is thread-safe: each concurrent call takes its own single-threaded
 * interpreter, which is kept for later calls.
 */
final class TfLiteModel {
    /** {@code tflite::LoggerOptions::SetMinimumLogSeverity}, which JavaCPP does not bind. */
    private static final String SET_LOG_SEVERITY_SYMBOL =
            "_ZN6tflite13LoggerOptions21SetMinimumLogSeverityENS_11LogSeverityE";

    private static final int WARNING_SEVERITY = 2;
    private static final int STATUS_OK = 0;

    static {
        Loader.load(Interpreter.class);
        disableInfoLogging();
    }

    private record Instance(Interpreter interpreter, FloatBuffer input) {}

    /** Native code reads these three for as long as an interpreter exists, so they must not be garbage collected. */
    private final BytePointer weights;

    private final FlatBufferModel model;
    private final BuiltinOpResolver resolver = new BuiltinOpResolver();
    private final int[] outputIndices;
    private final Deque<Instance> idleInstances = new ConcurrentLinkedDeque<>();

    /** {@code outputIndices} selects among the network's outputs. Layers that only the others need are not computed. */
    TfLiteModel(String resourceName, int... outputIndices) {
        try {
            weights = new BytePointer(IOUtils.resourceToByteArray(resourceName));
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
        model = FlatBufferModel.BuildFromBuffer(weights, weights.limit());
        this.outputIndices = outputIndices;
    }

    /** Returns the selected outputs for the input that {@code inputWriter} fills. */
    List<float[]> run(Consumer<float[]> inputWriter) {
        Instance instance = requireNonNullElseGet(idleInstances.poll(), this::createInstance);
        try {
            inputWriter.accept(instance.input.array());
            instance.interpreter.typed_input_tensor_float(0).put(instance.input.array());
            requireSuccess("Invoke", instance.interpreter.Invoke());
            return IntStream.range(0, outputIndices.length)
                    .mapToObj(index -> readOutput(instance.interpreter, index))
                    .toList();
        } finally {
            idleInstances.push(instance);
        }
    }

    private Instance createInstance() {
        Interpreter interpreter = new Interpreter((Pointer) null);
        try (InterpreterBuilder builder = new InterpreterBuilder(model, resolver)) {
            requireSuccess("InterpreterBuilder", builder.apply(interpreter, /* num_threads= */ 1));
        }
        // AllocateTensors compiles the graph for XNNPACK, so the outputs must be selected before it.
        requireSuccess(
                "SetOutputs",
                interpreter.SetOutputs(Arrays.stream(outputIndices)
                        .map(index -> interpreter.outputs().get(index))
                        .toArray()));
        requireSuccess("AllocateTensors", interpreter.AllocateTensors());
        return new Instance(
                interpreter,
                FloatBuffer.allocate((int) interpreter.input_tensor(0).bytes() / Float.BYTES));
    }

    private static float[] readOutput(Interpreter interpreter, int index) {
        float[] values = new float[(int) interpreter.output_tensor(index).bytes() / Float.BYTES];
        interpreter.typed_output_tensor_float(index).get(values);
        return values;
    }

    private static void requireSuccess(String operation, int status) {
        if (status != STATUS_OK) {
            throw new IllegalStateException("TensorFlow Lite's %s failed with status %d".formatted(operation, status));
        }
    }

    /** TensorFlow Lite would write a line to standard error, outside the service's log format. */
    private static void disableInfoLogging() {
        Pointer function = Loader.addressof(SET_LOG_SEVERITY_SYMBOL);
        if (function == null) {
            return;
        }
        try {
            Linker.nativeLinker()
                    .downcallHandle(
                            MemorySegment.ofAddress(function.address()),
                            FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT))
                    .invokeExact(WARNING_SEVERITY);
        } catch (Throwable throwable) {
            throw new IllegalStateException("cannot set the log severity of TensorFlow Lite", throwable);
        }
    }
}
