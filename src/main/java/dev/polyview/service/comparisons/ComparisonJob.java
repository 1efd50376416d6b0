package dev.polyview.service.comparisons;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.validation.CrossValidation;
import dev.polyview.service.evaluations.EvaluationJob;
import dev.polyview.service.evaluations.EvaluationParameters;
import dev.polyview.service.evaluations.EvaluationResult;
import dev.polyview.service.evaluations.EvaluationTask;
import dev.polyview.service.jobs.JobHandler;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Evaluates each candidate in turn, and stores the comparison with one evaluation for each. */
@Component
class ComparisonJob implements JobHandler<ComparisonParameters> {

    private final EvaluationJob evaluationJob;
    private final ComparisonRepository comparisons;

    ComparisonJob(EvaluationJob evaluationJob, ComparisonRepository comparisons) {
        this.evaluationJob = evaluationJob;
        this.comparisons = comparisons;
    }

    @Override
    public String kind() {
        return "comparison";
    }

    @Override
    public Class<ComparisonParameters> parametersType() {
        return ComparisonParameters.class;
    }

    @Override
    public Subject getSubject(ComparisonParameters parameters) {
        return Subject.ofDataset(parameters.source().dataset());
    }

    @Override
    public Supplier<Result> run(UUID jobId, ComparisonParameters parameters, TaskContext context) {
        Map<UUID, EvaluationResult> resultsById = new LinkedHashMap<>();
        List<ComparisonReport.CandidateResult> candidateResults = new ArrayList<>();
        for (ComparisonParameters.Candidate candidate : parameters.candidates()) {
            CrossValidation crossValidation = new CrossValidation(
                    candidate.recipe(),
                    parameters.protocol(),
                    parameters.seed(),
                    parameters.restarts(),
                    candidate.recipe().descriptors().keySet());
            UUID evaluationId = UUID.randomUUID();
            try {
                EvaluationResult result = evaluationJob.evaluate(
                        jobId,
                        resultsById.size(),
                        new EvaluationParameters(
                                EvaluationTask.CLASSIFICATION, parameters.source(), crossValidation, null, null),
                        context.createSubtask(1.0 / parameters.candidates().size()));
                resultsById.put(evaluationId, result);
                candidateResults.add(ComparisonReport.CandidateResult.of(
                        candidate.name(),
                        evaluationId,
                        result,
                        resultsById.values().iterator().next().metrics()));
            } catch (BadInputException exception) {
                throw exception.withLocation("candidate '" + candidate.name() + "'");
            }
        }
        return () -> {
            comparisons.saveAndFlush(new Comparison(ComparisonReport.of(jobId, parameters, candidateResults)));
            resultsById.forEach((evaluationId, evaluation) -> evaluationJob.publish(evaluationId, evaluation, jobId));
            return new Result(jobId.toString(), "/v1/comparisons/" + jobId);
        };
    }
}
