package dev.polyview.engine.instant;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.FrameFeatures;
import dev.polyview.engine.descriptor.InputSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The continuous recordings from which the training instants are drawn. A span is read within its own recording. All
 * sequences are also concatenated in random orders, which gives trimmed clips a context, and keeps a scripted order of
 * actions from being learned. Unlabelled time is context only, and never an example.
 */
final class TrainingRecordings {
    // Each sequence is read several times, and more often if there are few. The first time, a span is in its own
    // recording.
    private static final int MIN_PASS_COUNT = 2;
    private static final int MAX_PASS_COUNT = 20;
    private static final int TARGET_STEP_COUNT = 24_000;

    private static final int MAX_INSTANT_COUNT = 6000;

    /** The fraction of a span's instants that are drawn in its own recording. */
    private static final double CONTEXT_FRACTION = 0.85;

    /** The steps before a span that are read, so that the motion averages have a history. */
    private static final int CONTEXT_STEPS = 150;

    // The probabilities that a sequence starts a new concatenation, is repeated, and is followed by a pause.
    private static final double END_PROBABILITY = 0.15;
    private static final double REPEAT_PROBABILITY = 0.25;
    private static final double PAUSE_PROBABILITY = 0.2;
    private static final int COPY_COUNT = 2;
    private static final int MAX_PAUSE_STEPS = 15;

    /** A training instant, at {@code seconds} from the start of its sequence. */
    record TrainingInstant(int row, double seconds) {}

    /** One pass over a sequence. In a concatenation, it is followed by {@code pauseSeconds} without motion. */
    record Excerpt(InstantExample example, List<TrainingInstant> instants, double pauseSeconds) {}

    /** Receives the features of a training instant. */
    interface FeatureSink {
        void accept(int row, float[] features);
    }

    private record Target(int row, long step) {}

    /** The sequence of each instant. */
    final List<InstantExample> examplesByRow = new ArrayList<>();

    /** The total length of the sequences. */
    final long stepCount;

    private final StepGrid grid;
    private final List<Excerpt> spans = new ArrayList<>();
    private final List<List<Excerpt>> concatenations = new ArrayList<>();

    /** A label's instant count is proportional to the square root of its total duration. */
    TrainingRecordings(List<InstantExample> examples, int labelCount, StepGrid grid, Random random) {
        this.grid = grid;
        double[] secondsByLabel = new double[labelCount];
        examples.forEach(example -> secondsByLabel[example.labelIndex] += example.seconds());
        stepCount = Math.round(Arrays.stream(secondsByLabel).sum() / grid.stepSeconds());
        int passCount = countPasses(stepCount);
        double instantsPerRootSecond = countInstants(stepCount)
                / Arrays.stream(secondsByLabel).map(Math::sqrt).sum();
        for (int pass = 0; pass < passCount; pass++) {
            Map<String, List<Excerpt>> excerptsByActor = new TreeMap<>();
            for (InstantExample example : examples) {
                boolean isInContext = pass == 0 && example.hasContext();
                double fraction = isInContext
                        ? CONTEXT_FRACTION
                        : example.hasContext() ? (1 - CONTEXT_FRACTION) / (passCount - 1) : 1.0 / passCount;
                double interval = Math.sqrt(secondsByLabel[example.labelIndex]) / (fraction * instantsPerRootSecond);
                Excerpt excerpt = createExcerpt(example, interval, random);
                if (!excerpt.instants.isEmpty()) {
                    (isInContext ? spans : excerptsByActor.computeIfAbsent(example.actor, _ -> new ArrayList<>()))
                            .add(excerpt);
                }
            }
            excerptsByActor.values().forEach(excerpts -> addConcatenations(excerpts, random));
        }
    }

    /** Returns the expected number of instants, given the total length of the sequences. */
    static int countInstants(long stepCount) {
        return Math.clamp(countPasses(stepCount) * stepCount, 1, MAX_INSTANT_COUNT);
    }

    private static int countPasses(long stepCount) {
        return Math.clamp(TARGET_STEP_COUNT / Math.max(1, stepCount), MIN_PASS_COUNT, MAX_PASS_COUNT);
    }

    /** Passes the features of the instants in which the view is present to {@code sink}, from several threads. */
    void encodeView(
            InputSchema.View view,
            Function<FrameCursor, InstantEncoder> encoders,
            FeatureSink sink,
            TaskContext context) {
        List<List<Excerpt>> spanGroups = groupSpans(view);
        context.forEach(spanGroups.size(), index -> encodeSpans(view, spanGroups.get(index), encoders, sink));
        context.forEach(concatenations.size(), index -> {
            List<Excerpt> excerpts = concatenations.get(index).stream()
                    .filter(excerpt -> excerpt.example.hasView(view))
                    .toList();
            List<Target> targets = new ArrayList<>();
            double startSeconds = 0;
            for (Excerpt excerpt : excerpts) {
                addTargets(excerpt, startSeconds, targets);
                startSeconds += excerpt.example.seconds() + excerpt.pauseSeconds;
            }
            encodeTargets(encoders.apply(new ConcatenationCursor(view, excerpts)), targets, sink);
        });
    }

    private Excerpt createExcerpt(InstantExample example, double intervalSeconds, Random random) {
        List<TrainingInstant> instants = new ArrayList<>();
        for (double seconds = random.nextDouble(intervalSeconds);
                seconds < example.seconds();
                seconds += intervalSeconds) {
            instants.add(new TrainingInstant(examplesByRow.size(), seconds));
            examplesByRow.add(example);
        }
        boolean hasPause = !example.hasContext() && random.nextDouble() < PAUSE_PROBABILITY;
        return new Excerpt(example, instants, hasPause ? random.nextDouble(MAX_PAUSE_STEPS * grid.stepSeconds()) : 0);
    }

    /** Some sequences are repeated, as an action that continues for longer than its clip. */
    private void addConcatenations(List<Excerpt> excerpts, Random random) {
        Collections.shuffle(excerpts, random);
        List<Excerpt> concatenation = null;
        for (Excerpt excerpt : excerpts) {
            if (concatenation == null || random.nextDouble() < END_PROBABILITY) {
                concatenation = new ArrayList<>();
                concatenations.add(concatenation);
            }
            List<Excerpt> copies = new ArrayList<>(List.of(excerpt));
            if (random.nextDouble() < REPEAT_PROBABILITY
                    && excerpt.example.seconds() < InstantEncoder.HISTORY_STEPS * grid.stepSeconds()) {
                copies.addAll(Collections.nCopies(COPY_COUNT, new Excerpt(excerpt.example, List.of(), 0)));
                Collections.shuffle(copies, random);
            }
            concatenation.addAll(copies);
        }
    }

    /** Groups the spans of each recording whose contexts overlap, in time order. */
    private List<List<Excerpt>> groupSpans(InputSchema.View view) {
        Map<FrameFeatures, List<Excerpt>> spansByRecording = spans.stream()
                .filter(span -> span.example.hasView(view))
                .sorted(Comparator.comparingInt(
                        span -> span.example.getClip(view).startIndex()))
                .collect(Collectors.groupingBy(
                        span -> span.example.getClip(view).features(), LinkedHashMap::new, Collectors.toList()));
        List<List<Excerpt>> groups = new ArrayList<>();
        for (List<Excerpt> recordingSpans : spansByRecording.values()) {
            Excerpt previous = null;
            for (Excerpt span : recordingSpans) {
                if (previous == null
                        || computeDelay(view, previous, span)
                                > previous.example.seconds() + CONTEXT_STEPS * grid.stepSeconds()) {
                    groups.add(new ArrayList<>());
                }
                groups.getLast().add(span);
                previous = span;
            }
        }
        return groups;
    }

    private void encodeSpans(
            InputSchema.View view,
            List<Excerpt> group,
            Function<FrameCursor, InstantEncoder> encoders,
            FeatureSink sink) {
        ClipCursor cursor = group.getFirst().example.openCursor(view);
        double leadSeconds = Math.clamp(-cursor.getSeconds(0), 0, CONTEXT_STEPS * grid.stepSeconds());
        List<Target> targets = new ArrayList<>();
        group.forEach(span -> addTargets(span, leadSeconds + computeDelay(view, group.getFirst(), span), targets));
        targets.sort(Comparator.comparingLong(Target::step));
        cursor.extendToRecording(leadSeconds);
        encodeTargets(encoders.apply(cursor), targets, sink);
    }

    /** Returns the time from the start of one span to the start of another of the same recording. */
    private static double computeDelay(InputSchema.View view, Excerpt first, Excerpt second) {
        int startIndex = second.example.getClip(view).startIndex();
        return first.example.openCursor(view).getSeconds(startIndex)
                - second.example.openCursor(view).getSeconds(startIndex);
    }

    private void addTargets(Excerpt excerpt, double startSeconds, List<Target> targets) {
        excerpt.instants.forEach(instant ->
                targets.add(new Target(instant.row, (long) ((startSeconds + instant.seconds) / grid.stepSeconds()))));
    }

    private static void encodeTargets(InstantEncoder encoder, List<Target> targets, FeatureSink sink) {
        long stepCount = 0;
        for (Target target : targets) {
            for (; stepCount < target.step + InstantEncoder.LOOKAHEAD_STEPS; stepCount++) {
                encoder.encodeStep();
            }
            float[] features = encoder.computeFeatures(target.step, InstantEncoder.WINDOW_COUNT);
            if (features != null) {
                sink.accept(target.row, features);
            }
        }
    }
}
