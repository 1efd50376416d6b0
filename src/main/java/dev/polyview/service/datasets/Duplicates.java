package dev.polyview.service.datasets;

import dev.polyview.engine.math.DisjointSets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The pairs of sequences that contain the same recording. Copies of copies are linked through other pairs. */
public record Duplicates(List<Pair> pairs) {
    private static final int MAX_WARNINGS = 100;

    /** {@code view} is the view of {@code later} whose clip is a copy. */
    record Pair(StoredSequence first, StoredSequence later, String view) {
        boolean hasTwoActors() {
            return !first.actor().equals(later.actor());
        }
    }

    /** Returns, for the name of each sequence that has a copy, the first name in its group of copies. */
    public Map<String, String> findGroupsByName() {
        List<String> names = pairs.stream()
                .flatMap(pair -> Stream.of(pair.first.name(), pair.later.name()))
                .distinct()
                .sorted()
                .toList();
        DisjointSets groups = new DisjointSets(names.size());
        pairs.forEach(pair -> groups.connect(
                Collections.binarySearch(names, pair.first.name()),
                Collections.binarySearch(names, pair.later.name())));
        return IntStream.range(0, names.size())
                .boxed()
                .collect(Collectors.toMap(names::get, index -> names.get(groups.findRepresentative(index))));
    }

    /** Returns a warning for each pair under two actors that includes a sequence accepted by {@code isRelevant}. */
    public List<String> createWarnings(Predicate<StoredSequence> isRelevant) {
        List<Pair> leaks = pairs.stream()
                .filter(pair -> pair.hasTwoActors() && (isRelevant.test(pair.first) || isRelevant.test(pair.later)))
                .toList();
        List<String> warnings = leaks.stream()
                .limit(MAX_WARNINGS)
                .map(pair ->
                        "The sequence '%s' of '%s' has the same clip (%s) as '%s' of '%s'. To prevent leaks, a fold that tests one does not train on the other."
                                .formatted(
                                        pair.later.name(),
                                        pair.later.actor(),
                                        pair.view,
                                        pair.first.name(),
                                        pair.first.actor()))
                .collect(Collectors.toCollection(ArrayList::new));
        if (leaks.size() > MAX_WARNINGS) {
            warnings.add((leaks.size() - MAX_WARNINGS) + " more clips occur under two actors.");
        }
        return warnings;
    }
}
