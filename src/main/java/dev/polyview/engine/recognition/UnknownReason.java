package dev.polyview.engine.recognition;

import java.util.Locale;

/** Why a prediction is unreliable. If several apply, the first is reported. */
public enum UnknownReason {
    /** The training clips showed a person, and no view that was sent does. */
    NO_PERSON,
    /** All included views are constant. */
    NO_MOTION,
    /** The sequence is much shorter than the training sequences of every label. */
    TOO_SHORT,
    /** No view is included, and a table differs from its training clips in unit, orientation or column order. */
    OUT_OF_RANGE,
    /** The action is unlike all training actions. */
    NOVEL,
    /** The label's probability is at most {@link Model#unknownThreshold}. */
    LOW_CONFIDENCE;

    /** Returns the name that the API uses. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
