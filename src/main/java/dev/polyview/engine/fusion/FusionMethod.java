package dev.polyview.engine.fusion;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Principal component analysis, canonical correlation analysis, or kernel canonical correlation analysis. */
public enum FusionMethod {
    PCA,
    CCA,
    KCCA;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
