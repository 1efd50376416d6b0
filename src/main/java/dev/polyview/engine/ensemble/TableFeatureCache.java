package dev.polyview.engine.ensemble;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceDescriptors;
import dev.polyview.engine.descriptor.SequenceDescriptors.ViewDescriptors;
import dev.polyview.engine.fusion.ActorPartition;
import dev.polyview.engine.fusion.Standardizer;
import dev.polyview.engine.signal.SignalExpansionTrainer;
import dev.polyview.engine.signal.SignalSet;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * Computes the random features of table views. A feature map depends only on the first few training actors, so the folds
 * of an evaluation that train on them share the map and each actor's features. It is thread-safe.
 */
public final class TableFeatureCache {
    /** Partitions are compared by identity, and determine the schema. */
    private record MapKey(
            List<ActorPartition> referencePartitions,
            int viewIndex,
            List<TableTerm> terms,
            int unitsPerTerm,
            long seed) {}

    private record SharedMap(RandomFeatureMap featureMap, Map<ActorPartition, FMatrixRMaj> featuresByPartition) {}

    /** {@code features} has a row for each training clip, and belongs to the caller. */
    record MappedClips(RandomFeatureMap featureMap, FMatrixRMaj features) {}

    /** The partitions are reachable only through weak and soft references, so the cache does not keep them in memory. */
    private final Cache<ActorPartition, Map<MapKey, SharedMap>> mapsByFirstPartition =
            Caffeine.newBuilder().weakKeys().softValues().build();

    MappedClips computeFeatures(
            InputSchema schema,
            int viewIndex,
            EnsembleTrainingData data,
            List<TableTerm> terms,
            int unitsPerTerm,
            long seed,
            TaskContext context) {
        MapKey key = new MapKey(selectReferencePartitions(data, viewIndex), viewIndex, terms, unitsPerTerm, seed);
        SharedMap shared = getOrCompute(
                mapsByFirstPartition.get(data.actorPartitions().getFirst(), _ -> new ConcurrentHashMap<>()),
                key,
                () -> new SharedMap(sampleMap(schema, key), new ConcurrentHashMap<>()));
        RandomFeatureMap featureMap = shared.featureMap;
        List<FMatrixRMaj> blocks = context.map(
                data.actorPartitions(),
                partition -> getOrCompute(shared.featuresByPartition, partition, () -> {
                    List<ViewDescriptors> clips = SequenceDescriptors.collectViews(partition.sequences(), viewIndex);
                    boolean isAugmented = terms.stream().anyMatch(term -> term.signalSet() == SignalSet.AUGMENTED);
                    return featureMap.transform(
                            clips,
                            isAugmented
                                    ? clips.stream()
                                            .map(clip -> sampleRotation(clip, seed))
                                            .toList()
                                    : List.of(),
                            context);
                }));
        return new MappedClips(featureMap, CommonOps_FDRM.concatRowsMulti(blocks.toArray(FMatrixRMaj[]::new)));
    }

    /** Returns the fewest leading actors that have enough clips, all labels, and variation in all columns that have any. */
    private static List<ActorPartition> selectReferencePartitions(EnsembleTrainingData data, int viewIndex) {
        List<ActorPartition> partitions = data.actorPartitions();
        List<Integer> labels = data.getExamples(viewIndex).stream()
                .map(EnsembleTrainingData.ViewExample::label)
                .toList();
        int varyingCount = Standardizer.fit(partitions, viewIndex, /* toUnitVariance= */ true)
                .countVaryingColumns();
        int clipCount = 0;
        for (int count = 1; count < partitions.size(); count++) {
            clipCount += SequenceDescriptors.collectViews(
                            partitions.get(count - 1).sequences(), viewIndex)
                    .size();
            List<ActorPartition> reference = List.copyOf(partitions.subList(0, count));
            if (clipCount >= RandomFeatureSampler.MAX_SAMPLED_CLIPS
                    && Set.copyOf(labels.subList(0, clipCount)).containsAll(labels)
                    && Standardizer.fit(reference, viewIndex, /* toUnitVariance= */ true)
                                    .countVaryingColumns()
                            == varyingCount) {
                return reference;
            }
        }
        return partitions;
    }

    private static RandomFeatureMap sampleMap(InputSchema schema, MapKey key) {
        List<ViewDescriptors> clips = key.referencePartitions.stream()
                .flatMap(partition -> SequenceDescriptors.collectViews(partition.sequences(), key.viewIndex).stream())
                .toList();
        return new RandomFeatureSampler(clips, RandomFeatureSampler.createRandom(key.seed, key.viewIndex))
                .sampleForTable(
                        schema,
                        schema.views().get(key.viewIndex),
                        key.terms,
                        Standardizer.fit(key.referencePartitions, key.viewIndex, /* toUnitVariance= */ true),
                        key.unitsPerTerm);
    }

    /** The rotation depends on the clip's content, and not on its position in a fold. */
    private static FMatrixRMaj sampleRotation(ViewDescriptors clip, long seed) {
        return SignalExpansionTrainer.sampleRotation(RandomFeatureSampler.createRandom(
                seed, Arrays.hashCode(requireNonNull(clip.signals()).offsets().data)));
    }

    /** Computing inside the cache would block other folds. A race only repeats the same computation. */
    private static <K, V> V getOrCompute(Map<K, V> cache, K key, Supplier<V> computation) {
        V cached = cache.get(key);
        if (cached != null) {
            return cached;
        }
        V computed = computation.get();
        return cache.computeIfAbsent(key, _ -> computed);
    }
}
