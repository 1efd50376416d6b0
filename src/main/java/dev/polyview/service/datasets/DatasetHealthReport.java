package dev.polyview.service.datasets;

import static java.util.Objects.requireNonNull;

import dev.polyview.service.naming.NameRules;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

@Schema(name = "Health", description = "Potential data quality problems. All lists are empty for a healthy dataset")
record DatasetHealthReport(
        @Schema(example = "exercises") String dataset,
        @Schema(example = "1") long revision,
        List<Duplicate> duplicates,

        @Schema(description = "For each view, the sequences that lack it")
        List<ViewFault> missingViews,

        @Schema(description = "For each view, the sequences in which all frames are equal")
        List<ViewFault> stillClips,

        @Schema(
                description =
                        "For each video view that shows a person in at least half of its clips, the sequences in which none was found")
        List<ViewFault> personNotFound,

        List<DeadColumn> deadColumns,

        @Schema(description = "Labels with fewer than three actors, whose accuracy on unseen actors is unreliable")
        List<RareLabel> rareLabels,

        @Schema(description = "Groups of labels that differ only in case or spacing")
        List<List<String>> similarLabels) {
    private static final int MIN_ACTORS_PER_LABEL = 3;

    @Schema(description = "Two sequences that contain the same recording, in any number format or encoding")
    record Duplicate(
            String sequence,
            String sameAs,
            String view,

            @Schema(description = "If true, a fold that tests one of them does not train on the other")
            boolean otherActor,

            boolean otherLabel) {}

    @Schema(description = "A view, and the sequences in which it has the fault")
    record ViewFault(String view, List<String> sequences) {}

    @Schema(description = "A table column that is constant or empty throughout a recording")
    record DeadColumn(
            String view,

            @Schema(description = "The column's name, or its 1-based number")
            String column,

            @Schema(description = "True if this applies to every recording of the view")
            boolean always,

            List<String> sequences) {}

    record RareLabel(String label, List<String> actors) {}

    static DatasetHealthReport of(Dataset dataset, List<StoredSequence> sequences, Duplicates duplicates) {
        Set<String> views = dataset.views().keySet();
        return new DatasetHealthReport(
                dataset.name(),
                dataset.revision(),
                duplicates.pairs().stream()
                        .map(pair -> new Duplicate(
                                pair.later().name(),
                                pair.first().name(),
                                pair.view(),
                                pair.hasTwoActors(),
                                !pair.later().label().equals(pair.first().label())))
                        .toList(),
                findFaultyViews(views, sequences, Optional::isEmpty),
                findFaultyViews(
                        views, sequences, clip -> clip.filter(StoredClip::still).isPresent()),
                findFaultyViews(
                        findViewsWithPerson(sequences),
                        sequences,
                        clip -> clip.filter(StoredClip::personNotFound).isPresent()),
                views.stream()
                        .flatMap(view -> findConstantColumns(view, sequences))
                        .toList(),
                findRareLabels(sequences),
                NameRules.groupSimilarLabels(NameResolver.listDistinct(sequences, StoredSequence::label)));
    }

    /** A view such as a close-up of hands shows no person, which is no fault, but may have a few false detections. */
    private static Set<String> findViewsWithPerson(List<StoredSequence> sequences) {
        Map<String, Double> personFractions = sequences.stream()
                .flatMap(sequence -> sequence.views().entrySet().stream())
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey,
                        TreeMap::new,
                        Collectors.averagingInt(view -> view.getValue().personNotFound() ? 0 : 1)));
        personFractions.values().removeIf(fraction -> fraction < 0.5);
        return personFractions.keySet();
    }

    private static List<ViewFault> findFaultyViews(
            Set<String> views, List<StoredSequence> sequences, Predicate<Optional<StoredClip>> isFaulty) {
        return views.stream()
                .map(view -> new ViewFault(
                        view,
                        sequences.stream()
                                .filter(sequence -> isFaulty.test(
                                        Optional.ofNullable(sequence.views().get(view))))
                                .map(StoredSequence::name)
                                .toList()))
                .filter(fault -> !fault.sequences.isEmpty())
                .toList();
    }

    private static Stream<DeadColumn> findConstantColumns(String view, List<StoredSequence> sequences) {
        Map<String, List<String>> byColumn = new LinkedHashMap<>();
        List<StoredSequence> sequencesWithView = sequences.stream()
                .filter(sequence -> sequence.views().containsKey(view))
                .toList();
        for (StoredSequence sequence : sequencesWithView) {
            requireNonNull(sequence.views().get(view))
                    .deadColumns()
                    .forEach(column -> byColumn.computeIfAbsent(column, _ -> new ArrayList<>())
                            .add(sequence.name()));
        }
        return byColumn.entrySet().stream()
                .map(entry -> new DeadColumn(
                        view, entry.getKey(), entry.getValue().size() == sequencesWithView.size(), entry.getValue()));
    }

    private static List<RareLabel> findRareLabels(List<StoredSequence> sequences) {
        return sequences.stream()
                .collect(Collectors.groupingBy(StoredSequence::label, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(label -> new RareLabel(
                        label.getKey(), NameResolver.listDistinct(label.getValue(), StoredSequence::actor)))
                .filter(label -> label.actors.size() < MIN_ACTORS_PER_LABEL)
                .toList();
    }
}
