package dev.polyview.engine.recognition;

import dev.polyview.demo.Action;
import dev.polyview.demo.SceneActor;
import dev.polyview.demo.SyntheticScene;
import dev.polyview.demo.SyntheticSequence;
import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.FeatureExtractor;
import dev.polyview.engine.descriptor.FrameFeatures;
import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.io.annotation.Manifest;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.engine.pose.ColorImage;
import dev.polyview.engine.pose.LandmarkEstimator;
import dev.polyview.engine.pose.Point;
import dev.polyview.engine.pose.SquareRegion;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.testsupport.PublicDatasets;
import dev.polyview.testsupport.VideoFixtures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Prints the accuracy of {@code default} on KTH under zoom and shake, on empty scenes, and the speed on 720p video. */
class RealVideoBenchmark {
    private static final TaskContext CONTEXT =
            TaskContext.of(new ParallelExecutor(Runtime.getRuntime().availableProcessors()));
    private static final int SHAKE_PIXELS = 5;
    private static final int SEED_COUNT = 3;

    /** The spans' boundaries are approximate, so an empty clip keeps this distance from them. */
    private static final double SPAN_MARGIN_SECONDS = 0.2;

    @TempDir
    Path directory;

    @Test
    void measuresAccuracyOnKth() {
        List<Sequence> clean = extractKth(UnaryOperator.identity());
        Map<Boolean, List<Sequence>> byIsZoomed = clean.stream()
                .collect(Collectors.partitioningBy(sequence -> sequence.name().endsWith("_d2")));

        printLeaveOneActorOut("clean", clean, clean);
        printLeaveOneActorOut("shaken", clean, extractKth(this::addShake));
        printLeaveOneActorOut("d2, trained without it", byIsZoomed.get(false), byIsZoomed.get(true));
        printLeaveOneActorOut("empty", clean, extractEmptyStretches());
    }

    @Test
    void measuresSpeedOn720pVideo() {
        int frameCount = 30 * SyntheticScene.FRAME_RATE;
        MediaFile video = VideoFixtures.toMediaFile(new SyntheticScene(new FrameSize(1280, 720))
                .withSubject(SceneActor.createPerforming(new SyntheticSequence(1, Action.SQUAT, 1)))
                .renderVideo(frameCount, directory.resolve("720p.mp4")));
        for (int run = 0; run < 4; run++) {
            long start = System.nanoTime();
            FeatureExtractor.extract(video, PersonAnnotations.NONE, CONTEXT);
            double extractionSeconds = (System.nanoTime() - start) / 1e9;
            double bareSeconds = timeDecodingAndInference(video);
            System.out.printf(
                    Locale.ROOT,
                    "%.1f times real time, %.2f times decoding and inference%n",
                    frameCount / extractionSeconds / SyntheticScene.FRAME_RATE,
                    extractionSeconds / bareSeconds);
        }
    }

    /** Decodes every frame, and runs the landmark network at the keyframe rate on an image that costs nothing to sample. */
    private static double timeDecodingAndInference(MediaFile file) {
        ColorImage blank = new ColorImage(new FrameSize(1, 1), List.of(new byte[1]));
        long start = System.nanoTime();
        try (VideoReader video = VideoReader.open(file)) {
            while (video.readNextFrame()) {
                if (video.frameIndex() % 3 == 0) {
                    LandmarkEstimator.estimatePose(blank, new SquareRegion(new Point(0, 0), 100, 0), 0.5);
                }
            }
        }
        return (System.nanoTime() - start) / 1e9;
    }

    private static void printLeaveOneActorOut(String name, List<Sequence> training, List<Sequence> test) {
        TrainingSet trainingSet = new TrainingSet(training);
        TrainingSet testSet = new TrainingSet(test);
        Recipe recipe = Preset.DEFAULT.createRecipe(Map.of("main", ViewKind.VIDEO));
        for (int seedIndex = 0; seedIndex < SEED_COUNT; seedIndex++) {
            long seed = seedIndex;
            List<Map.Entry<String, Prediction>> results = CONTEXT
                    .map(testSet.actors(), actor -> {
                        Recognizer recognizer = new Recognizer(
                                ModelTrainer.train(trainingSet.withoutActor(actor), recipe, seed, CONTEXT));
                        return testSet.getSequences(actor).stream()
                                .map(sequence ->
                                        Map.entry(sequence.label(), recognizer.predict(sequence.clips(), CONTEXT)))
                                .toList();
                    })
                    .stream()
                    .flatMap(List::stream)
                    .toList();
            System.out.printf(
                    Locale.ROOT,
                    "%s, seed %d: of %d clips, %d are right and %d show no person%n",
                    name,
                    seed,
                    results.size(),
                    results.stream()
                            .filter(result -> result.getValue().label().equals(result.getKey()))
                            .count(),
                    results.stream()
                            .filter(result -> result.getValue().unknownReason() == UnknownReason.NO_PERSON)
                            .count());
        }
    }

    private static List<Sequence> extractKth(UnaryOperator<Path> distortion) {
        Path kth = PublicDatasets.getDirectory("kth");
        return CONTEXT.map(
                Manifest.read(kth.resolve("manifest.csv")).rows(),
                row -> new Sequence(
                        row.sequence(),
                        row.actor(),
                        row.label(),
                        Map.of("main", Clip.ofRecording(extractFeatures(distortion.apply(kth.resolve(row.file())))))));
    }

    /** Nobody is in view between the spans of walking, jogging and running. */
    private static List<Sequence> extractEmptyStretches() {
        Path kthLong = PublicDatasets.getDirectory("kth-long");
        List<Manifest.Row> rows = Manifest.read(kthLong.resolve("manifest.csv")).rows();
        Map<String, FrameFeatures> featuresByFile = new HashMap<>();
        List<Sequence> sequences = new ArrayList<>();
        for (int index = 1; index < rows.size(); index++) {
            Manifest.Row before = rows.get(index - 1);
            Manifest.Row row = rows.get(index);
            TimeRange gap =
                    new TimeRange(before.end() + SPAN_MARGIN_SECONDS, row.start() - SPAN_MARGIN_SECONDS, null, null);
            if (row.file().equals(before.file()) && gap.end() - gap.start() > 0.5) {
                Clip clip = new Clip(
                        featuresByFile.computeIfAbsent(row.file(), file -> extractFeatures(kthLong.resolve(file))),
                        gap);
                sequences.add(new Sequence(row.sequence(), row.actor(), "nobody", Map.of("main", clip)));
            }
        }
        return sequences;
    }

    /** Shifts each frame by an independent uniform offset on each axis, and replicates its border. */
    private Path addShake(Path file) {
        Random random = new Random(file.getFileName().toString().hashCode());
        try (VideoReader video = VideoReader.open(VideoFixtures.toMediaFile(file))) {
            FrameSize size = video.displaySize();
            List<byte[]> frames = new ArrayList<>();
            while (video.readNextFrame()) {
                ColorImage image = new ColorImage(size, List.of(video.toGrayPlane(size)));
                int offsetX = random.nextInt(-SHAKE_PIXELS, SHAKE_PIXELS + 1);
                int offsetY = random.nextInt(-SHAKE_PIXELS, SHAKE_PIXELS + 1);
                byte[] shifted = new byte[size.pixelCount()];
                for (int pixel = 0; pixel < shifted.length; pixel++) {
                    shifted[pixel] = (byte) image.getLevel(
                            0, new Point(pixel % size.width() + offsetX, Math.floorDiv(pixel, size.width()) + offsetY));
                }
                frames.add(shifted);
            }
            return VideoFixtures.writeY4m(directory.resolve(file.getFileName() + ".y4m"), size, 25, frames);
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }

    private static FrameFeatures extractFeatures(Path video) {
        return FeatureExtractor.extract(VideoFixtures.toMediaFile(video), PersonAnnotations.NONE, CONTEXT);
    }
}
