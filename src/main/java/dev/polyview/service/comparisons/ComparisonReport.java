package dev.polyview.service.comparisons;

import dev.polyview.engine.validation.ConfidenceInterval;
import dev.polyview.engine.validation.EvaluationMetrics;
import dev.polyview.engine.validation.PairedDifference;
import dev.polyview.engine.validation.Protocol;
import dev.polyview.service.database.Timestamps;
import dev.polyview.service.evaluations.EvaluationResult;
import dev.polyview.service.snapshots.Snapshot;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

@Schema(name = "Comparison", description = "Several recipes on the same folds")
record ComparisonReport(
        UUID id,

        @Schema(description = "The name of the candidate that differences are relative to")
        String baseline,

        @Schema(description = "Sorted by descending accuracy, then by ascending view count")
        List<CandidateResult> candidates,

        Snapshot source,
        Protocol protocol,
        long seed,
        int restarts,
        Instant createdAt) {

    @Schema(name = "Standing")
    record CandidateResult(
            String name,
            List<String> views,
            @Schema(example = "0.96") double accuracy,
            @Nullable ConfidenceInterval interval,
            double worst,
            double median,
            double best,

            @Schema(description = "The accuracy minus the baseline's, paired by actor, with a 95% confidence interval")
            PairedDifference difference,

            List<String> warnings,

            @Schema(description = "The path of the candidate's evaluation report")
            String evaluation) {

        static CandidateResult of(String name, UUID evaluationId, EvaluationResult result, EvaluationMetrics baseline) {
            EvaluationMetrics metrics = result.metrics();
            return new CandidateResult(
                    name,
                    result.parameters().crossValidation().testViews().stream()
                            .sorted()
                            .toList(),
                    metrics.accuracy(),
                    metrics.accuracyInterval(),
                    metrics.worstAccuracy(),
                    metrics.medianAccuracy(),
                    metrics.bestAccuracy(),
                    PairedDifference.between(metrics, baseline),
                    result.warnings(),
                    EvaluationResult.formatPath(evaluationId));
        }
    }

    static ComparisonReport of(UUID id, ComparisonParameters parameters, List<CandidateResult> results) {
        // Rounding makes equal differences tie, regardless of the order of summation.
        List<CandidateResult> ranked = results.stream()
                .sorted(Comparator.comparingLong(
                                (CandidateResult candidate) -> -Math.round(1e9 * candidate.difference.mean()))
                        .thenComparingInt(candidate -> candidate.views.size()))
                .toList();
        return new ComparisonReport(
                id,
                results.getFirst().name,
                ranked,
                parameters.source(),
                parameters.protocol(),
                parameters.seed(),
                parameters.restarts(),
                Timestamps.now());
    }
}
