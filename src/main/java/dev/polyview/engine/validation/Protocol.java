package dev.polyview.engine.validation;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.BadInputException;
import dev.polyview.engine.recognition.ModelTrainer;
import dev.polyview.engine.recognition.Sequence;
import dev.polyview.engine.recognition.TrainingSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rule that splits sequences into cross-validation folds. At most one of {@code foldCount}, {@code testActors} and
 * {@code tag} is set; with none, the protocol is leave-one-actor-out. No sequence is tested twice, and no fold trains on a copy of a test sequence.
 *
 * @param foldCount partitions the actors at random into this many groups, and holds out each group in turn
 * @param testActors holds out these actors, in a single fold
 * @param tag holds out the sequences with each value of this tag in turn
 * @param shareActors with {@code tag}, allows a fold to train on its test actors' sequences that have other tag values
 */
public record Protocol(
        @JsonProperty("folds") @Nullable Integer foldCount,
        @Nullable List<String> testActors,
        @Nullable String tag,
        boolean shareActors) {
    public static final Protocol LEAVE_ONE_ACTOR_OUT = new Protocol(null, null, null, false);

    private static final int MAX_FOLDS = 1000;

    /** Returns the folds. Uses only the metadata of the sequences, so their clips need not be loaded. */
    List<TrainTestSplit> split(TrainingSet dataset, long seed) {
        ModelTrainer.requireValidLabelCount(dataset.labels());
        List<TrainTestSplit> splits = tag == null
                ? groupTestActors(dataset.actors(), seed).stream()
                        .map(actors -> TrainTestSplit.of(dataset, actors))
                        .toList()
                : splitByTag(dataset, tag);
        if (splits.size() > MAX_FOLDS) {
            throw new BadInputException(
                    "fold count %d exceeds the maximum of %d; set protocol.folds", splits.size(), MAX_FOLDS);
        }
        return splits.stream().map(TrainTestSplit::withoutTestCopies).toList();
    }

    /** Throws {@link BadInputException} if this protocol cannot split {@code dataset}. Clips need not be loaded. */
    public void requireSplittable(TrainingSet dataset) {
        split(dataset, 0);
    }

    private List<List<String>> groupTestActors(List<String> actors, long seed) {
        if (actors.size() < 2) {
            throw new BadInputException(
                    "cross-validation by actor requires at least two actors, but the sequences have only %s", actors);
        }
        if (testActors != null) {
            if (!actors.containsAll(testActors) || testActors.containsAll(actors)) {
                throw new BadInputException(
                        "protocol.testActors must be a proper subset of the actors %s, but is %s", actors, testActors);
            }
            return List.of(testActors.stream().distinct().sorted().toList());
        }
        if (foldCount == null) {
            return actors.stream().map(List::of).toList();
        }
        if (foldCount > actors.size()) {
            throw new BadInputException("protocol.folds is %d, but there are only %d actors", foldCount, actors.size());
        }
        List<String> shuffled = new ArrayList<>(actors);
        Collections.shuffle(shuffled, new Random(seed));
        int groupCount = foldCount;
        return IntStream.range(0, groupCount)
                .mapToObj(foldIndex -> IntStream.iterate(foldIndex, i -> i < shuffled.size(), i -> i + groupCount)
                        .mapToObj(shuffled::get)
                        .sorted()
                        .toList())
                .toList();
    }

    private List<TrainTestSplit> splitByTag(TrainingSet dataset, String tagName) {
        SortedSet<String> values = new TreeSet<>();
        for (Sequence sequence : dataset.sequences()) {
            String value = sequence.tags().get(tagName);
            if (value == null) {
                throw new BadInputException(
                        "protocol.tag is '%s', but the sequence '%s' has only the tags %s",
                        tagName, sequence.name(), sequence.tags().keySet());
            }
            values.add(value);
        }
        if (values.size() < 2) {
            throw new BadInputException(
                    "protocol.tag requires a tag with at least two values, but '%s' has only %s", tagName, values);
        }
        List<TrainTestSplit> splits = new ArrayList<>();
        for (String value : values) {
            Predicate<Sequence> hasTagValue =
                    sequence -> value.equals(sequence.tags().get(tagName));
            splits.addAll(splitOverlappingActors(
                    tagName + " = " + value, dataset.filter(hasTagValue.negate()), dataset.filter(hasTagValue)));
        }
        return splits;
    }

    /**
     * Returns the folds for one tag value. Unless {@code shareActors} is set, each actor who is in both sets gets a
     * separate fold whose training set excludes that actor.
     */
    private List<TrainTestSplit> splitOverlappingActors(String foldName, TrainingSet trainingSet, TrainingSet testSet) {
        List<String> overlappingActors = shareActors
                ? List.of()
                : testSet.actors().stream()
                        .filter(trainingSet.actors()::contains)
                        .toList();
        List<TrainTestSplit> splits = new ArrayList<>();
        if (overlappingActors.size() < testSet.actors().size()) {
            splits.add(new TrainTestSplit(
                    foldName,
                    trainingSet,
                    testSet.filter(sequence -> !overlappingActors.contains(sequence.actor()))
                            .sequences()));
        }
        for (String actor : overlappingActors) {
            if (trainingSet.actors().size() == 1) {
                throw new BadInputException(
                        "fold '%s' has no training data, because its only training actor '%s' is also a test actor;"
                                + " set protocol.shareActors to allow the overlap",
                        foldName, actor);
            }
            splits.add(new TrainTestSplit(
                    foldName + ", " + actor, trainingSet.withoutActor(actor), testSet.getSequences(actor)));
        }
        return splits;
    }
}
