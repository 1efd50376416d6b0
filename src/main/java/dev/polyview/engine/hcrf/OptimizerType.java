package dev.polyview.engine.hcrf;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/**
 * The algorithm that trains an {@link Hcrf}. Adam and SGD use an L1 penalty, which gives a sparse model. L-BFGS uses an
 * L2 penalty.
 */
public enum OptimizerType {
    ADAM,
    SGD,
    LBFGS;

    public HcrfSettings defaultSettings() {
        return HcrfSettings.builder(this).build();
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
