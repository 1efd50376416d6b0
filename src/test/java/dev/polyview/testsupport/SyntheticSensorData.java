package dev.polyview.testsupport;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.FeatureExtractor;
import dev.polyview.engine.fusion.Bandwidth;
import dev.polyview.engine.fusion.FusionSettings;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.io.table.FrameTimestamps;
import dev.polyview.engine.io.table.Table;
import dev.polyview.engine.recognition.Preset;
import dev.polyview.engine.recognition.Recipe;
import dev.polyview.engine.recognition.Sequence;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;

/**
 * Generates sensor recordings. Each label is a trajectory in a latent space, each view has its own mixing matrix and
 * noise, and each actor has a different speed and offset.
 */
public final class SyntheticSensorData {
    public static final List<String> LABELS = List.of("circle", "push", "swipe");
    public static final List<String> VIEWS = List.of("ankle", "wrist");
    public static final int COLUMN_COUNT = 4;

    private static final int LATENT_DIMENSIONS = 3;

    private SyntheticSensorData() {}

    public record Gesture(int actor, String label, int repetition) {
        public String name() {
            return actorName() + "-" + label + "-" + repetition;
        }

        public String actorName() {
            return "actor-" + actor;
        }

        /** Returns frames at 25 per second. */
        public double[][] generateFrames(String view) {
            return generateFrames(view, 30 + 2 * actor + repetition);
        }

        public double[][] generateFrames(String view, int frameCount) {
            double[] path = new Random(label.hashCode())
                    .doubles(2 * LATENT_DIMENSIONS, 2, 12)
                    .toArray();
            double[] mixing = new Random(view.hashCode())
                    .doubles(COLUMN_COUNT * LATENT_DIMENSIONS, -1, 1)
                    .toArray();
            double[] posture = new SplittableRandom(actor)
                    .doubles(LATENT_DIMENSIONS, -0.2, 0.2)
                    .toArray();
            Random noise = new Random((name() + view).hashCode());
            double[][] frames = new double[frameCount][COLUMN_COUNT];
            for (int frame = 0; frame < frameCount; frame++) {
                double phase = frame / Math.max(1.0, frameCount - 1);
                for (int column = 0; column < COLUMN_COUNT; column++) {
                    frames[frame][column] = 0.1 * noise.nextGaussian();
                    for (int k = 0; k < LATENT_DIMENSIONS; k++) {
                        frames[frame][column] += mixing[column * LATENT_DIMENSIONS + k]
                                * (Math.sin(path[k] * phase + path[LATENT_DIMENSIONS + k]) + posture[k]);
                    }
                }
            }
            return frames;
        }

        public Sequence toSequence() {
            return toSequence(UnaryOperator.identity());
        }

        public Sequence toSequence(UnaryOperator<double[][]> transform) {
            return withClips(VIEWS.stream()
                    .collect(Collectors.toMap(view -> view, view -> toClip(transform.apply(generateFrames(view))))));
        }

        public Sequence withClips(Map<String, Clip> clips) {
            return new Sequence(name(), actorName(), label, clips);
        }
    }

    public static List<Gesture> of(int actors, int repetitions) {
        return of(actors, repetitions, LABELS);
    }

    public static List<Gesture> of(int actors, int repetitions, List<String> labels) {
        return IntStream.range(0, actors * repetitions)
                .boxed()
                .flatMap(i ->
                        labels.stream().map(label -> new Gesture(1 + i / repetitions, label, 1 + i % repetitions)))
                .toList();
    }

    public static Clip toClip(double[][] frames) {
        return toClip(frames, FrameTimestamps.ofFrameCount(frames.length));
    }

    public static Clip toClip(double[][] frames, FrameTimestamps clock) {
        return Clip.ofRecording(FeatureExtractor.extract(new Table(List.of(), new DMatrixRMaj(frames), clock)));
    }

    /** Returns the preset's recipe with fewer landmarks, for speed. */
    public static Recipe createRecipe(Preset preset, Collection<String> views) {
        Recipe presetRecipe =
                preset.createRecipe(views.stream().collect(Collectors.toMap(view -> view, _ -> ViewKind.TABLE)));
        return new Recipe(
                preset,
                presetRecipe.descriptors(),
                presetRecipe.maskedViews(),
                presetRecipe.maxFrameCount(),
                new FusionSettings(
                        presetRecipe.fusion().method(),
                        presetRecipe.fusion().components(),
                        presetRecipe.fusion().ridge(),
                        presetRecipe.fusion().kappa(),
                        60,
                        Bandwidth.DEFAULT),
                presetRecipe.classifier(),
                presetRecipe.randomUnitCount(),
                presetRecipe.statedRates());
    }
}
