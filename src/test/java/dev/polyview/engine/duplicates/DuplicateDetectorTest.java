package dev.polyview.engine.duplicates;

import static dev.polyview.testsupport.SyntheticSensorData.toClip;
import static org.assertj.core.api.Assertions.assertThat;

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
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Mp4Transcoder;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.testsupport.TestFiles;
import dev.polyview.testsupport.VideoFixtures;
import dev.polyview.testsupport.WaveTables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DuplicateDetectorTest {
    private static final List<DuplicateDetector.ClipPair> FIRST_TWO = List.of(new DuplicateDetector.ClipPair(0, 1));

    @ParameterizedTest
    @CsvSource({"1e-6, 0, 200", "0.001, 0, 200", "0.01, 0, 200", "0.001, 1, 200", "0.001, 40, 170"})
    void findsRoundedAndTrimmedCopies(double resolution, int from, int to) {
        for (int seed = 0; seed < 20; seed++) {
            double[][] original = WaveTables.generateWave(0, 200, seed);
            double[][] copy = mapValues(
                    Arrays.copyOfRange(original, from, to), value -> resolution * Math.rint(value / resolution));

            assertThat(findDuplicates(toClip(original), toClip(copy)))
                    .as("seed %d", seed)
                    .isEqualTo(FIRST_TWO);
        }
    }

    @Test
    void similarPerformancesAreNotCopies() {
        RandomGenerator random = new SplittableRandom(1);
        double[][] smooth = IntStream.range(0, 100)
                .mapToObj(frame -> new double[] {Math.sin(frame / 7.0), Math.cos(frame / 9.0)})
                .toArray(double[][]::new);

        assertThat(findDuplicates(
                        toClip(smooth),
                        toClip(mapValues(smooth, value -> 1.02 * value)),
                        toClip(mapValues(smooth, value -> value + 0.05)),
                        toClip(mapValues(smooth, value -> value + 0.005 * random.nextGaussian()))))
                .isEmpty();
    }

    @Test
    void equalSwitchSignalsAreNotCopies() {
        IntFunction<Clip> pressAt = pressFrame -> toClip(IntStream.range(0, 100)
                .mapToObj(frame -> new double[] {frame < pressFrame ? 0 : 1})
                .toArray(double[][]::new));

        assertThat(findDuplicates(pressAt.apply(50), pressAt.apply(55))).isEmpty();
    }

    @Test
    void rangesOfOneRecordingAreCopiesIfTheyOverlapSubstantially() {
        FrameFeatures recording = toClip(WaveTables.generateNoise(1000, 1)).features();
        List<Clip> clips = Stream.of(0.0, 50.0, 145.0)
                .map(start -> new Clip(recording, new TimeRange(start, start + 100, null, 1.0)))
                .toList();

        assertThat(DuplicateDetector.findDuplicates(
                        clips.stream()
                                .map(clip -> new ClipFingerprint("same", clip))
                                .toList(),
                        clips::get))
                .isEqualTo(FIRST_TWO);
    }

    @Test
    void comparesFewOfManyDisjointSpans() {
        FrameFeatures recording = toClip(WaveTables.generateNoise(200_000, 1)).features();
        List<ClipFingerprint> fingerprints = IntStream.range(0, 4000)
                .mapToObj(index -> new ClipFingerprint(
                        "same", new Clip(recording, new TimeRange(50.0 * index, 50.0 * index + 50, null, 1.0))))
                .toList();
        AtomicInteger loadCount = new AtomicInteger();

        assertThat(DuplicateDetector.findDuplicates(fingerprints, index -> {
                    loadCount.incrementAndGet();
                    return new Clip(recording, new TimeRange(50.0 * index, 50.0 * index + 50, null, 1.0));
                }))
                .isEmpty();
        assertThat(loadCount.get())
                .as("loads of 4,000 clips, which form 8 million pairs")
                .isLessThan(400);
    }

    @Test
    void findsReencodedVideoButNotAnotherTake() throws IOException {
        Path directory = TestFiles.createDirectory();
        Path original = directory.resolve("original.mp4");
        Path copy = directory.resolve("copy.mp4");
        Path otherTake = directory.resolve("other.mp4");
        renderWave(1, original);
        renderWave(2, otherTake);
        try (VideoReader video = VideoReader.open(VideoFixtures.toMediaFile(original))) {
            Mp4Transcoder.transcode(video, _ -> true, copy);
        }

        assertThat(findDuplicates(Stream.of(original, copy, otherTake)
                        .map(file -> Clip.ofRecording(FeatureExtractor.extract(
                                VideoFixtures.toMediaFile(file),
                                PersonAnnotations.NONE,
                                TaskContext.of(new ParallelExecutor(1)))))
                        .toArray(Clip[]::new)))
                .isEqualTo(FIRST_TWO);
    }

    private static void renderWave(int repetition, Path file) {
        new SyntheticScene(new FrameSize(320, 180))
                .withSubject(SceneActor.createPerforming(new SyntheticSequence(1, Action.WAVE, repetition)))
                .renderVideo(60, file);
    }

    private static List<DuplicateDetector.ClipPair> findDuplicates(Clip... clips) {
        return DuplicateDetector.findDuplicates(
                IntStream.range(0, clips.length)
                        .mapToObj(index -> new ClipFingerprint("file " + index, clips[index]))
                        .toList(),
                index -> clips[index]);
    }

    private static double[][] mapValues(double[][] frames, DoubleUnaryOperator transform) {
        return Arrays.stream(frames)
                .map(frame -> Arrays.stream(frame).map(transform).toArray())
                .toArray(double[][]::new);
    }
}
