package dev.polyview.engine.recognition;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.FeatureExtractor;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceDescriptors;
import dev.polyview.engine.fusion.ActorPartition;
import dev.polyview.engine.fusion.Fusion;
import java.util.List;
import org.ejml.data.FMatrixRMaj;

/**
 * The unsupervised part of a model, which maps a sequence's clips to one sequence of fused frames.
 *
 * @param recipe the recipe that it was fitted with; a model that reuses the projection may have other classifier
 *     settings
 * @param extractorVersion the {@link FeatureExtractor#VERSION} of the training features
 * @param actors the actors that it was fitted on
 * @param recordingHashes the hashes of those actors' frame features
 */
public record Projection(
        @JsonProperty("recipe") Recipe recipe,
        @JsonProperty("extractorVersion") int extractorVersion,
        @JsonProperty("seed") long seed,
        @JsonProperty("actors") List<String> actors,
        @JsonProperty("recordingHashes") List<String> recordingHashes,
        @JsonProperty("layout") InputSchema schema,
        @JsonProperty("motionContexts") MotionContextsByView motionContexts,
        @JsonProperty("fusion") Fusion fusion) {
    private static final int FUSION_SEED_STREAM = -1;

    public Projection {
        if (extractorVersion > FeatureExtractor.VERSION) {
            throw new BadInputException(
                    "the model uses feature extractor version %d, but this Polyview has version %d",
                    extractorVersion, FeatureExtractor.VERSION);
        }
    }

    public static Projection fit(TrainingSet trainingSet, Recipe recipe, long seed, TaskContext context) {
        InputSchema schema = trainingSet.inferSchema(recipe);
        MotionContextsByView motionContexts =
                MotionContextsByView.fit(schema, trainingSet.computeDescriptors(schema, context), context);
        List<ActorPartition> partitions = context.map(
                trainingSet.getPartitions(schema, context),
                partition -> motionContexts.appendTo(schema, partition).subsample(recipe.maxFrameCount()));
        Fusion fusion = Fusion.fit(
                schema, partitions, recipe.fusion(), trainingSet.deriveSeed(seed, FUSION_SEED_STREAM), context);
        return new Projection(
                recipe,
                FeatureExtractor.VERSION,
                seed,
                trainingSet.actors(),
                trainingSet.recordingHashes(),
                schema,
                motionContexts,
                fusion);
    }

    /** Returns the sequence's descriptors, including the learned motion contexts. */
    public SequenceDescriptors computeDescriptors(Sequence sequence) {
        return motionContexts.appendTo(sequence.computeDescriptors(schema));
    }

    /** Returns a matrix of shape [fused frames, components] for each sequence. */
    public List<FMatrixRMaj> fuse(List<SequenceDescriptors> sequences, TaskContext context) {
        Integer maxFrameCount = recipe.maxFrameCount();
        return fusion.project(
                maxFrameCount == null
                        ? sequences
                        : sequences.stream()
                                .map(sequence -> sequence.subsampleFrames(maxFrameCount))
                                .toList(),
                context);
    }
}
