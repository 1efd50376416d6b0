package dev.polyview.engine.range;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.Collectors;

/** How one {@link Channel} of a clip differs from the training clips. */
public sealed interface RangeMismatch {
    int MAX_DESCRIBED_COUNT = 3;

    String formatMessage();

    /** Returns a sentence for each of the first few {@code mismatches}. */
    static String formatWarning(List<RangeMismatch> mismatches) {
        return mismatches.stream()
                .limit(MAX_DESCRIBED_COUNT)
                .map(RangeMismatch::formatMessage)
                .collect(Collectors.joining(" "));
    }

    /** The magnitude is {@code ratio} times that of similar training clips. */
    record Magnitude(List<String> columnNames, double ratio) implements RangeMismatch {
        @Override
        public String formatMessage() {
            return "The values of columns %s are about %s times %s than in training; check their unit and the column order."
                    .formatted(
                            columnNames, formatRounded(Math.max(ratio, 1 / ratio)), ratio > 1 ? "larger" : "smaller");
        }
    }

    /** The mean is at an angle of {@code degrees} to the nearest mean of a similar training clip. */
    record Direction(List<String> columnNames, double degrees) implements RangeMismatch {
        @Override
        public String formatMessage() {
            return "The columns %s point at least %s degrees away from similar training clips; check the sensor's orientation and the column order."
                    .formatted(columnNames, formatRounded(degrees));
        }
    }

    private static String formatRounded(double value) {
        return BigDecimal.valueOf(Math.min(value, Float.MAX_VALUE))
                .round(new MathContext(2))
                .stripTrailingZeros()
                .toPlainString();
    }
}
