package dev.polyview.service.comparisons;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.recognition.Recipe;
import dev.polyview.service.evaluations.ProtocolRequest;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.recipes.RecipeResolver;
import dev.polyview.service.snapshots.SnapshotService;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Expands a comparison request into named recipes: its explicit candidates, or the subsets of one recipe's views. */
final class CandidateResolver {
    private CandidateResolver() {}

    static ComparisonParameters resolveParameters(ComparisonRequest request, SnapshotService.SnapshotSummary summary) {
        if ((request.candidates() == null) == (request.viewSubsets() == null)) {
            throw new BadInputException("specify either candidates or viewSubsets");
        }
        List<ComparisonParameters.Candidate> resolved = request.viewSubsets() == null
                ? resolveCandidates(Objects.requireNonNull(request.candidates()), summary)
                : expandViewSubsets(request.viewSubsets(), summary);
        return new ComparisonParameters(
                summary.snapshot(),
                resolved,
                ProtocolRequest.resolve(request.protocol(), summary),
                requireNonNullElse(request.seed(), 0L),
                requireNonNullElse(request.restarts(), 1));
    }

    private static List<ComparisonParameters.Candidate> resolveCandidates(
            List<ComparisonRequest.CandidateRequest> candidates, SnapshotService.SnapshotSummary summary) {
        List<ComparisonParameters.Candidate> resolved = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (ComparisonRequest.CandidateRequest candidate : candidates) {
            try {
                Recipe recipe = RecipeResolver.resolve(candidate.recipe(), summary);
                String name = candidate.name() == null
                        ? (resolved.size() + 1) + ": " + recipe.preset()
                        : NameRules.validateName("name", candidate.name());
                if (!names.add(name)) {
                    throw new BadInputException("an earlier candidate has the name '%s'", name);
                }
                resolved.add(new ComparisonParameters.Candidate(name, recipe));
            } catch (BadInputException exception) {
                throw exception.withLocation("candidates[" + resolved.size() + "]");
            }
        }
        return resolved;
    }

    private static List<ComparisonParameters.Candidate> expandViewSubsets(
            ComparisonRequest.ViewSubsets subsets, SnapshotService.SnapshotSummary summary) {
        Recipe recipe = RecipeResolver.resolve(subsets.recipe(), summary);
        List<String> views = List.copyOf(recipe.descriptors().keySet());
        List<Integer> sizes = subsets.sizes() == null
                ? IntStream.range(1, views.size()).boxed().toList()
                : subsets.sizes();
        if (sizes.stream().noneMatch(size -> size < views.size())
                || sizes.stream().anyMatch(size -> size > views.size())) {
            throw new BadInputException(
                    "viewSubsets requires at least two views, and sizes below the view count, but the views are %s",
                    views);
        }
        List<List<String>> combinations = new ArrayList<>(List.of(views));
        sizes.stream()
                .filter(size -> size < views.size())
                .distinct()
                .sorted()
                .forEach(size -> addCombinations(views, size, List.of(), combinations));
        return combinations.stream()
                .map(subset ->
                        new ComparisonParameters.Candidate(String.join(" + ", subset), recipe.withOnlyViews(subset)))
                .toList();
    }

    private static void addCombinations(
            List<String> views, int remainingCount, List<String> prefix, List<List<String>> combinations) {
        if (remainingCount == 0) {
            combinations.add(prefix);
        }
        if (combinations.size() > ComparisonRequest.MAX_CANDIDATES) {
            throw new BadInputException(
                    "the subset count exceeds the maximum of %d; specify fewer viewSubsets.sizes or fewer views",
                    ComparisonRequest.MAX_CANDIDATES);
        }
        for (int next = 0; remainingCount > 0 && next + remainingCount <= views.size(); next++) {
            addCombinations(
                    views.subList(next + 1, views.size()),
                    remainingCount - 1,
                    Stream.concat(prefix.stream(), Stream.of(views.get(next))).toList(),
                    combinations);
        }
    }
}
