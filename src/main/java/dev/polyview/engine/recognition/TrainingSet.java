package dev.polyview.engine.recognition;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceDescriptors;
import dev.polyview.engine.ensemble.TableFeatureCache;
import dev.polyview.engine.fusion.ActorPartition;
import dev.polyview.engine.fusion.Fusion;
import dev.polyview.engine.range.InputLimits;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Labelled sequences, sorted by actor and name so that results do not depend on the input order. Subsets share a cache
 * of per-actor descriptors, each of which depends only on that actor's sequences and the input schema.
 */
public final class TrainingSet {
    private record PartitionKey(InputSchema schema, List<String> sequenceNames) {}

    private final SortedMap<String, List<Sequence>> byActor;
    private final Cache<PartitionKey, ActorPartition> partitionCache;
    private final TableFeatureCache tableFeatures;

    public TrainingSet(Collection<Sequence> sequences) {
        this(sequences.stream(), Caffeine.newBuilder().softValues().build(), new TableFeatureCache());
    }

    private TrainingSet(
            Stream<Sequence> sequences,
            Cache<PartitionKey, ActorPartition> partitionCache,
            TableFeatureCache tableFeatures) {
        this.tableFeatures = tableFeatures;
        byActor = sequences
                .sorted(Comparator.comparing(Sequence::name))
                .collect(Collectors.groupingBy(Sequence::actor, TreeMap::new, Collectors.toList()));
        this.partitionCache = partitionCache;
    }

    public List<String> actors() {
        return List.copyOf(byActor.keySet());
    }

    public List<String> labels() {
        return sequences().stream().map(Sequence::label).distinct().sorted().toList();
    }

    public List<Sequence> sequences() {
        return byActor.values().stream().flatMap(List::stream).toList();
    }

    public List<Sequence> getSequences(String actor) {
        return byActor.getOrDefault(actor, List.of());
    }

    public List<String> recordingHashes() {
        return sequences().stream()
                .flatMap(sequence -> sequence.recordingHashes().stream())
                .distinct()
                .sorted()
                .toList();
    }

    public TrainingSet filter(Predicate<Sequence> predicate) {
        return new TrainingSet(sequences().stream().filter(predicate), partitionCache, tableFeatures);
    }

    /** Returns the sequences that have at least one clip. */
    public TrainingSet withClips() {
        return filter(sequence -> !sequence.clips().isEmpty());
    }

    public TrainingSet withoutActor(String actor) {
        return filter(sequence -> !sequence.actor().equals(actor));
    }

    /**
     * Computes each actor's descriptors and moments in parallel, so that the folds do not wait for each other to do
     * so.
     */
    public void precomputePartitions(Recipe recipe, TaskContext context) {
        InputSchema schema = inferSchema(recipe);
        context.forEach(byActor.size(), actorIndex -> {
            ActorPartition partition = getPartition(schema, actors().get(actorIndex), context);
            if (!MotionContextsByView.areRequiredFor(schema)) {
                Fusion.precomputeMoments(schema, partition.subsample(recipe.maxFrameCount()), recipe.fusion());
            }
            context.reportProgress(1.0 / byActor.size());
        });
    }

    InputSchema inferSchema(Recipe recipe) {
        InputSchema schema = InputSchema.fit(
                sequences().stream().map(Sequence::clips).toList(),
                recipe.descriptors(),
                recipe.statedRates(),
                /* hasViewClassifiers= */ recipe.randomUnitCount() > 0);
        if (schema.views().isEmpty()) {
            throw new BadInputException(
                    "no training sequence has any of the views %s",
                    recipe.descriptors().keySet());
        }
        return schema;
    }

    /** In the order of {@link #sequences()}. */
    public List<SequenceDescriptors> computeDescriptors(InputSchema schema, TaskContext context) {
        return getPartitions(schema, context).stream()
                .flatMap(partition -> partition.sequences().stream())
                .toList();
    }

    InputLimits fitInputLimits(InputSchema schema, TaskContext context) {
        List<Sequence> sequences = sequences();
        List<SequenceDescriptors> descriptors = computeDescriptors(schema, context);
        return InputLimits.fit(
                schema,
                IntStream.range(0, sequences.size())
                        .mapToObj(i -> new InputLimits.Example(
                                sequences.get(i).actor(), sequences.get(i).label(), descriptors.get(i)))
                        .toList());
    }

    TableFeatureCache tableFeatures() {
        return tableFeatures;
    }

    /** Returns a partition for each actor. */
    List<ActorPartition> getPartitions(InputSchema schema, TaskContext context) {
        return context.map(actors(), actor -> getPartition(schema, actor, context));
    }

    /**
     * Derives the seed of one random stream. It depends on the actors and not on a fold number, so a model trained
     * without an actor equals the model of that actor's fold.
     */
    long deriveSeed(long seed, int stream) {
        long foldSeed = new SplittableRandom(seed).nextLong() + actors().hashCode();
        return new SplittableRandom(new SplittableRandom(foldSeed).nextLong() + stream).nextLong();
    }

    private ActorPartition getPartition(InputSchema schema, String actor, TaskContext context) {
        PartitionKey key = new PartitionKey(
                schema, getSequences(actor).stream().map(Sequence::name).toList());
        ActorPartition partition = partitionCache.getIfPresent(key);
        if (partition == null) {
            // Computing inside the cache would block other keys. A race only repeats the same computation.
            partition = new ActorPartition(
                    schema, context.map(getSequences(actor), sequence -> sequence.computeDescriptors(schema)));
            partitionCache.put(key, partition);
        }
        return partition;
    }
}
