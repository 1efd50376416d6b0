package dev.polyview.engine.validation;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.BadInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A candidate's accuracy minus a baseline's, on the sequences that both were tested on, paired by actor.
 *
 * @param interval null if there is only one actor
 * @param significant whether the confidence interval excludes zero
 */
public record PairedDifference(
        double mean,
        @Nullable ConfidenceInterval interval,
        @JsonProperty("clear") boolean significant,
        List<ActorDifference> actors) {
    /** The accuracy difference on one actor's sequences. */
    public record ActorDifference(String actor, double difference) {}

    public static PairedDifference between(EvaluationMetrics candidate, EvaluationMetrics baseline) {
        List<SequenceResult> candidateResults = findCommonResults(candidate, baseline);
        if (candidateResults.isEmpty()) {
            throw new BadInputException("the candidate and the baseline have no test sequence in common");
        }
        List<double[]> differences = EvaluationMetrics.computeScoresByActor(candidateResults);
        List<double[]> baselineScoresByActor =
                EvaluationMetrics.computeScoresByActor(findCommonResults(baseline, candidate));
        List<String> actorNames =
                candidateResults.stream().map(SequenceResult::actor).distinct().toList();
        List<ActorDifference> actors = new ArrayList<>();
        for (int actorIndex = 0; actorIndex < actorNames.size(); actorIndex++) {
            double[] scores = differences.get(actorIndex);
            double[] baselineScores = baselineScoresByActor.get(actorIndex);
            Arrays.setAll(scores, i -> scores[i] - baselineScores[i]);
            actors.add(
                    new ActorDifference(actorNames.get(actorIndex), ConfidenceInterval.computeMean(List.of(scores))));
        }
        ConfidenceInterval interval = ConfidenceInterval.ofDifference(differences);
        return new PairedDifference(
                ConfidenceInterval.computeMean(differences),
                interval,
                interval != null && (interval.low() > 0 || interval.high() < 0),
                actors);
    }

    /** Returns the predictions of {@code metrics} for the sequences that {@code other} also contains. */
    private static List<SequenceResult> findCommonResults(EvaluationMetrics metrics, EvaluationMetrics other) {
        Set<String> otherSequenceNames =
                other.predictions().stream().map(SequenceResult::sequence).collect(Collectors.toSet());
        return metrics.predictions().stream()
                .filter(result -> otherSequenceNames.contains(result.sequence()))
                .toList();
    }
}
