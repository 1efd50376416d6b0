package dev.polyview.service.evaluations;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.polyview.engine.validation.ConfusionMatrix;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Schema(description = "One metric of a report. Fields that do not apply to its scope are null")
record ReportRow(
        Scope scope,
        @Nullable String actor,
        @Nullable String sequence,
        @Nullable Integer restart,
        @Nullable String label,
        @Nullable String predicted,
        @Schema(example = "accuracy") String metric,
        @Schema(example = "0.96") double value) {

    enum Scope {
        OVERALL,
        ACTOR,
        RESTART,
        LABEL,
        CONFUSION,
        MISTAKE,
        PREDICTION;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Stream<ReportRow> fromReport(EvaluationReport report, Scope scope) {
        return switch (scope) {
            case OVERALL -> createOverallRows(report);
            case ACTOR ->
                report.actors().stream()
                        .flatMap(score -> createMetricRows(
                                scope,
                                score.actor(),
                                null,
                                Map.of(
                                        "sequenceCount",
                                        score.sequenceCount(),
                                        "accuracy",
                                        score.accuracy(),
                                        "worst",
                                        score.worstAccuracy(),
                                        "median",
                                        score.medianAccuracy(),
                                        "best",
                                        score.bestAccuracy(),
                                        "frameAccuracy",
                                        requireNonNullElse(score.frameAccuracy(), Double.NaN),
                                        "meanRecall",
                                        requireNonNullElse(score.meanRecall(), Double.NaN),
                                        "segmentF1",
                                        requireNonNullElse(score.segmentF1(), Double.NaN))));
            case RESTART ->
                report.actors().stream()
                        .flatMap(score -> IntStream.range(0, report.restarts())
                                .mapToObj(restart -> new ReportRow(
                                        scope,
                                        score.actor(),
                                        null,
                                        restart,
                                        null,
                                        null,
                                        "accuracy",
                                        score.restartAccuracies().get(restart))));
            case LABEL ->
                report.labels().stream()
                        .flatMap(score -> createMetricRows(
                                scope,
                                null,
                                score.label(),
                                Map.of(
                                        "sequenceCount",
                                        score.sequenceCount(),
                                        "precision",
                                        requireNonNullElse(score.precision(), Double.NaN),
                                        "recall",
                                        score.recall(),
                                        "f1",
                                        score.f1(),
                                        "frameRecall",
                                        requireNonNullElse(score.frameRecall(), Double.NaN))));
            case CONFUSION -> createConfusionRows(report.confusion());
            case MISTAKE ->
                report.mistakes().stream()
                        .map(mistake -> new ReportRow(
                                scope,
                                mistake.actor(),
                                mistake.sequence(),
                                null,
                                mistake.label(),
                                mistake.predictedLabel(),
                                "restarts",
                                mistake.restartCount()));
            case PREDICTION ->
                report.predictions().stream()
                        .map(result -> new ReportRow(
                                scope,
                                result.actor(),
                                result.sequence(),
                                result.restartIndex(),
                                result.label(),
                                result.predictedLabel(),
                                "probability",
                                result.probability()));
        };
    }

    private static Stream<ReportRow> createOverallRows(EvaluationReport report) {
        Map<String, Double> metrics = new HashMap<>(Map.of(
                "accuracy",
                report.accuracy(),
                "worst",
                report.worst(),
                "median",
                report.median(),
                "best",
                report.best(),
                "balancedAccuracy",
                report.balancedAccuracy(),
                "macroF1",
                report.macroF1(),
                "logLoss",
                report.logLoss(),
                "calibrationError",
                report.reliability().calibrationError(),
                "unknownShare",
                report.reliability().unknownFraction()));
        metrics.put("frameAccuracy", requireNonNullElse(report.frameAccuracy(), Double.NaN));
        metrics.put("meanRecall", requireNonNullElse(report.meanRecall(), Double.NaN));
        metrics.put("segmentF1", requireNonNullElse(report.segmentF1(), Double.NaN));
        if (report.interval() != null) {
            metrics.putAll(Map.of(
                    "accuracyLow",
                    report.interval().low(),
                    "accuracyHigh",
                    report.interval().high()));
        }
        if (report.gate() != null) {
            metrics.put("passed", report.gate().passed() ? 1.0 : 0.0);
        }
        return createMetricRows(Scope.OVERALL, null, null, metrics);
    }

    /** Returns the metrics sorted by name, without NaN values. */
    private static Stream<ReportRow> createMetricRows(
            Scope scope, @Nullable String actor, @Nullable String label, Map<String, ? extends Number> metrics) {
        return new TreeMap<String, Number>(metrics)
                .entrySet().stream()
                        .map(metric -> new ReportRow(
                                scope,
                                actor,
                                null,
                                null,
                                label,
                                null,
                                metric.getKey(),
                                metric.getValue().doubleValue()))
                        .filter(row -> !Double.isNaN(row.value));
    }

    private static Stream<ReportRow> createConfusionRows(ConfusionMatrix confusion) {
        List<String> labels = confusion.labels();
        return IntStream.range(0, labels.size())
                .boxed()
                .flatMap(row -> IntStream.range(0, labels.size())
                        .mapToObj(column -> new ReportRow(
                                Scope.CONFUSION,
                                null,
                                null,
                                null,
                                labels.get(row),
                                labels.get(column),
                                "count",
                                confusion.counts().get(row).get(column))));
    }
}
