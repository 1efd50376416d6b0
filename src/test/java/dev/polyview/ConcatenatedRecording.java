package dev.polyview;

import dev.polyview.engine.io.annotation.Manifest;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.engine.recognition.Segment;
import dev.polyview.testsupport.VideoFixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Clips concatenated into one recording for each view, with the label of each frame. */
public record ConcatenatedRecording(Map<String, Path> files, List<String> labels, double rate) {
    public record Score(
            int frameCount, int correctFrameCount, int trueSegmentCount, int predictedSegmentCount, int matchCount) {
        public Score plus(Score other) {
            return new Score(
                    frameCount + other.frameCount,
                    correctFrameCount + other.correctFrameCount,
                    trueSegmentCount + other.trueSegmentCount,
                    predictedSegmentCount + other.predictedSegmentCount,
                    matchCount + other.matchCount);
        }

        public double frameAccuracy() {
            return (double) correctFrameCount / frameCount;
        }

        public double segmentF1() {
            return 2.0 * matchCount / (trueSegmentCount + predictedSegmentCount);
        }
    }

    /** Concatenates one actor's clips in random order, losslessly. */
    public static ConcatenatedRecording of(Path dataDirectory, String actor, long seed, Path directory)
            throws IOException {
        List<List<Manifest.Row>> sequences =
                new ArrayList<>(Manifest.read(dataDirectory.resolve("manifest.csv")).rows().stream()
                        .filter(row -> row.actor().equals(actor))
                        .collect(Collectors.groupingBy(Manifest.Row::sequence, TreeMap::new, Collectors.toList()))
                        .values());
        Collections.shuffle(sequences, new Random(seed));
        Map<String, List<byte[]>> frames = new TreeMap<>();
        List<String> labels = new ArrayList<>();
        double rate = 0;
        FrameSize size = null;
        for (List<Manifest.Row> views : sequences) {
            int count = 0;
            for (Manifest.Row row : views) {
                try (VideoReader video =
                        VideoReader.open(VideoFixtures.toMediaFile(dataDirectory.resolve(row.file())))) {
                    size = video.displaySize();
                    for (count = 0; video.readNextFrame(); count++) {
                        frames.computeIfAbsent(row.view(), _ -> new ArrayList<>())
                                .add(video.toGrayPlane(size));
                    }
                    rate = Math.rint((count - 1) / video.seconds());
                }
            }
            labels.addAll(Collections.nCopies(count, views.getFirst().label()));
        }
        Map<String, Path> files = new TreeMap<>();
        for (Map.Entry<String, List<byte[]>> view : frames.entrySet()) {
            files.put(
                    view.getKey(),
                    VideoFixtures.writeY4m(
                            directory.resolve(actor + view.getKey() + ".y4m"), size, (int) rate, view.getValue()));
        }
        return new ConcatenatedRecording(files, labels, rate);
    }

    /**
     * Adjacent clips with the same label form one segment. A predicted segment matches if its IoU with a true one is
     * at least 0.5.
     */
    public Score computeScore(List<Segment> predicted) {
        List<Segment> truth = new ArrayList<>();
        int correctCount = 0;
        for (int frame = 0, from = 0; frame < labels.size(); frame++) {
            String label = labels.get(frame);
            double middle = (frame + 0.5) / rate;
            correctCount += predicted.stream()
                            .anyMatch(segment -> segment.label().equals(label)
                                    && segment.startSeconds() <= middle
                                    && middle < segment.endSeconds())
                    ? 1
                    : 0;
            if (frame + 1 == labels.size() || !labels.get(frame + 1).equals(label)) {
                truth.add(new Segment(label, from / rate, (frame + 1) / rate, 1, null, null));
                from = frame + 1;
            }
        }
        long matches = truth.stream()
                .filter(expected -> predicted.stream().anyMatch(segment -> overlapsEnough(segment, expected)))
                .count();
        return new Score(labels.size(), correctCount, truth.size(), predicted.size(), (int) matches);
    }

    private static boolean overlapsEnough(Segment segment, Segment other) {
        double intersection = Math.min(segment.endSeconds(), other.endSeconds())
                - Math.max(segment.startSeconds(), other.startSeconds());
        double union = Math.max(segment.endSeconds(), other.endSeconds())
                - Math.min(segment.startSeconds(), other.startSeconds());
        return segment.label().equals(other.label()) && 2 * intersection >= union;
    }
}
