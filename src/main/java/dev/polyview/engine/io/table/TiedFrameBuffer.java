package dev.polyview.engine.io.table;

import dev.polyview.engine.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjDoubleConsumer;

/**
 * The incremental counterpart of {@link TiedTimestamps}. It passes on the first frame of a run at once, and the others
 * when the next timestamp gives their spacing.
 */
public final class TiedFrameBuffer {
    private static final int MAX_RUN_LENGTH = 10_000;

    private final ObjDoubleConsumer<double[]> listener;
    private final List<double[]> tiedFrames = new ArrayList<>();
    private double runSeconds = Double.NEGATIVE_INFINITY;

    /** The step from the previous run's timestamp to that of the current run. */
    private double previousStep = Double.POSITIVE_INFINITY;

    public TiedFrameBuffer(ObjDoubleConsumer<double[]> listener) {
        this.listener = listener;
    }

    public void addFrame(double[] values, double seconds) {
        if (!Double.isFinite(seconds)) {
            throw new BadInputException("the timestamp is missing");
        }
        if (seconds < runSeconds) {
            throw new BadInputException("the timestamp decreases by %.3f s", runSeconds - seconds);
        }
        if (seconds > runSeconds) {
            double step = seconds - runSeconds;
            // A run does not fill a pause in the recording.
            spreadRun(step > TiedTimestamps.MAX_STEP_RATIO * previousStep ? previousStep : step);
            previousStep = step;
            runSeconds = seconds;
            listener.accept(values, seconds);
        } else if (tiedFrames.size() < MAX_RUN_LENGTH) {
            tiedFrames.add(values);
        } else {
            throw new BadInputException("more than %,d frames have the same timestamp", MAX_RUN_LENGTH);
        }
    }

    /** Passes on the last run, at the end of the input. */
    public void flush() {
        if (Double.isFinite(previousStep)) {
            spreadRun(previousStep);
        }
    }

    private void spreadRun(double durationSeconds) {
        for (int index = 0; index < tiedFrames.size(); index++) {
            listener.accept(
                    tiedFrames.get(index), runSeconds + durationSeconds * (index + 1) / (tiedFrames.size() + 1));
        }
        tiedFrames.clear();
    }
}
