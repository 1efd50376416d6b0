package dev.polyview.engine.ensemble;

import static dev.polyview.engine.ensemble.TemporalPooling.Method.HALVES;
import static dev.polyview.engine.ensemble.TemporalPooling.Method.MOTION_HALVES;
import static dev.polyview.engine.ensemble.TemporalPooling.Method.MOTION_THIRDS;
import static dev.polyview.engine.ensemble.TemporalPooling.Method.THIRDS;
import static dev.polyview.engine.signal.SignalSet.AUGMENTED;
import static dev.polyview.engine.signal.SignalSet.INVARIANT;
import static dev.polyview.engine.signal.SignalSet.ORIENTED;

import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.ensemble.TemporalPooling.Method;
import dev.polyview.engine.geometry.AxisGroup;
import dev.polyview.engine.signal.SignalSet;
import java.util.List;

/**
 * A part of a table's units that has its own ridge regression, so that held-out scores decide its weight. Each method
 * pools half of its units.
 */
record TableTerm(SignalSet signalSet, Method firstMethod, Method secondMethod) {
    /** More clips contain enough natural variation, and a term's cost is cubic in their number. */
    private static final int MAX_AUGMENTED_CLIP_COUNT = 1000;

    static List<TableTerm> selectTerms(InputSchema.View view, int clipCount) {
        TableTerm means = new TableTerm(ORIENTED, THIRDS, MOTION_THIRDS);
        if (!view.hasSignals()
                || view.axisGroups().stream().noneMatch(group -> group.kind() == AxisGroup.Kind.VECTOR)) {
            return List.of(means, new TableTerm(ORIENTED, HALVES, MOTION_HALVES));
        }
        TableTerm invariants = new TableTerm(INVARIANT, THIRDS, HALVES);
        return clipCount <= MAX_AUGMENTED_CLIP_COUNT
                ? List.of(means, new TableTerm(AUGMENTED, HALVES, MOTION_HALVES), invariants)
                : List.of(means, invariants);
    }
}
