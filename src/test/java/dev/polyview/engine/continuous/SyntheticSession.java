package dev.polyview.engine.continuous;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.FrameFeatures;
import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.engine.recognition.Sequence;
import dev.polyview.testsupport.SyntheticSensorData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A continuous recording of a generated sensor with two columns. */
final class SyntheticSession {
    static final int FRAME_RATE = 50;
    static final String VIEW = "wrist";

    /** {@code label} is null for unlabelled time. */
    record Span(String label, double startSeconds, double endSeconds) {}

    final List<double[]> frames = new ArrayList<>();
    final List<Span> spans = new ArrayList<>();
    private final Random noise;

    SyntheticSession(long seed) {
        noise = new Random(seed);
    }

    /** Appends a circular movement. A negative frequency reverses its direction. */
    SyntheticSession addCircles(String label, double seconds, double hertz, double radius) {
        double startSeconds = getSeconds();
        for (int frame = 0; frame < Math.round(seconds * FRAME_RATE); frame++) {
            double phase = 2 * Math.PI * hertz * frame / FRAME_RATE;
            frames.add(new double[] {
                radius * Math.sin(phase) + 0.03 * noise.nextGaussian(),
                radius * (1 - Math.cos(phase)) + 0.03 * noise.nextGaussian()
            });
        }
        spans.add(new Span(label, startSeconds, getSeconds()));
        return this;
    }

    SyntheticSession addRest(String label, double seconds) {
        return addCircles(label, seconds, 0, 0);
    }

    double getSeconds() {
        return (double) frames.size() / FRAME_RATE;
    }

    Map<String, Clip> toClips() {
        return Map.of(VIEW, new Clip(extractFeatures(), new TimeRange(null, null, null, (double) FRAME_RATE)));
    }

    /** Returns the labelled spans, which share the recording. */
    List<Sequence> toSequences(String actor) {
        FrameFeatures features = extractFeatures();
        return spans.stream()
                .filter(span -> span.label != null)
                .map(span -> new Sequence(
                        actor + "-" + span.label + "-" + span.startSeconds,
                        actor,
                        span.label,
                        Map.of(VIEW, new Clip(features, new TimeRange(span.startSeconds, span.endSeconds, null, (double)
                                FRAME_RATE)))))
                .toList();
    }

    private FrameFeatures extractFeatures() {
        return SyntheticSensorData.toClip(frames.toArray(double[][]::new)).features();
    }
}
