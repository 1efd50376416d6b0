package dev.polyview.engine.continuous;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.recognition.ActionStatistics;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.Recognizer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Scores instants with the classifier of whole clips. Windows of a few bounded lengths end on a grid, so the time is linear
 * in the recording. An action with large motion dominates any window that touches it, so an instant does not take its best window's
 * scores, but those of its window in the best tiling, which online dynamic programming finds.
 */
final class WindowScorer {
    static final int BATCH_SIZE = 16;
    private static final double LENGTH_RATIO = 1.3;

    // The lengths range between these multiples of the shortest and the longest label's median.
    private static final double MIN_LENGTH_FACTOR = 0.7;
    private static final double MAX_LENGTH_FACTOR = 1.2;

    // A long window delays a stream's segments. The limit is twice the median label, within these bounds in steps.
    private static final int MIN_LENGTH_LIMIT = 40;
    private static final int MAX_LENGTH_LIMIT = 300;

    private static final int MIN_LENGTH = 3;

    /** The grid's interval is this fraction of the shortest window. */
    private static final double GRID_FRACTION = 0.25;

    /** A long window skips grid points, as long as it advances by at most this fraction of its length. */
    private static final double MAX_STRIDE_FRACTION = 0.2;

    /** Multiplies the squared log ratio of a window's length to the label's median. */
    private static final double DURATION_PENALTY = 0.5;

    // The costs of a tile and of a scene cut within it, as fractions of the shortest window.
    private static final double TILE_COST = 0.1;
    private static final double SCENE_CUT_COST = 1;

    /** Applies only without a classifier of instants, whose own measure of novelty has fewer false alarms. */
    private static final double NOVELTY_PENALTY = 0.25;

    private record Window(long start, long end) {}

    /** The last window of a tiling, whose gains sum to {@code total}. */
    private static final class Tile {
        final Window window;
        final double[] scores;
        final double total;

        @Nullable
        Tile previous;

        Tile(Window window, double[] scores, double total, @Nullable Tile previous) {
            this.window = window;
            this.scores = scores;
            this.total = total;
            this.previous = previous;
        }
    }

    private final Recognizer recognizer;
    private final ActionStatistics statistics;
    private final Recording recording;
    private final SceneCutCounter sceneCuts;
    private final double stepSeconds;
    private final int gridSteps;
    private final int[] lengths;
    private final double[] medianSteps;

    /** The best tiling up to each end, if it is better than all that end earlier. */
    private final NavigableMap<Long, Tile> tilingsByEnd = new TreeMap<>();

    private final SortedMap<Long, Boolean> isActiveByStep = new TreeMap<>();
    private double @Nullable [] newestScores;
    private long scoredStepCount;

    WindowScorer(Recognizer recognizer, Recording recording) {
        this.recognizer = recognizer;
        this.recording = recording;
        statistics = requireNonNull(recognizer.model().actionStatistics());
        stepSeconds = recognizer.model().selectStepSeconds();
        sceneCuts = new SceneCutCounter(recognizer.model(), recording);
        double minLength = selectMinLength(recognizer.model());
        int maxLength = selectMaxLength(recognizer.model());
        gridSteps = (int) Math.max(1, Math.round(GRID_FRACTION * minLength));
        int ratioCount =
                (int) Math.max(1, Math.round(StrictMath.log(maxLength / minLength) / StrictMath.log(LENGTH_RATIO)));
        lengths = IntStream.rangeClosed(0, ratioCount)
                .mapToDouble(index -> minLength * StrictMath.pow(maxLength / minLength, (double) index / ratioCount))
                .mapToInt(length -> gridSteps * (int) Math.min(maxLength / gridSteps, Math.round(length / gridSteps)))
                .distinct()
                .toArray();
        medianSteps = statistics
                .streamMedianSeconds()
                .map(seconds -> Math.clamp(seconds / stepSeconds, 1, maxLength))
                .toArray();
    }

    /** In steps. */
    static int selectMaxLength(Model model) {
        double[] steps = listMedianSteps(model);
        double limit = Math.clamp(2 * steps[steps.length / 2], MIN_LENGTH_LIMIT, MAX_LENGTH_LIMIT);
        return (int) Math.ceil(Math.clamp(MAX_LENGTH_FACTOR * steps[steps.length - 1], MIN_LENGTH, limit));
    }

    /**
     * Scores the windows that end within the first {@code stepCount} steps.
     *
     * @param isEnd whether the recording ends there, so that a window of each length must end with it
     */
    void scoreUntil(long stepCount, boolean isEnd, Set<String> excludedViews, TaskContext context) {
        Set<Window> windows = new LinkedHashSet<>();
        for (long end = Math.min(scoredStepCount + 1, isEnd ? stepCount : Long.MAX_VALUE); end <= stepCount; end++) {
            for (int length : lengths) {
                int stride = gridSteps * (int) Math.max(1, MAX_STRIDE_FRACTION * length / gridSteps);
                boolean isOnGrid = end >= length && (end - length) % stride == 0;
                if (isOnGrid || (isEnd && end == stepCount && 2 * end >= lengths[0])) {
                    windows.add(new Window(Math.max(0, end - length) / gridSteps * gridSteps, end));
                }
            }
        }
        scoredStepCount = stepCount;
        List<List<Window>> batches =
                windows.stream().gather(Gatherers.windowFixed(BATCH_SIZE)).toList();
        Map<Window, Recognizer.WindowScores> scoresByWindow = new HashMap<>();
        context.map(batches, batch -> scoreBatch(batch, excludedViews, context)).forEach(scoresByWindow::putAll);
        for (Window window : windows) {
            Optional.ofNullable(scoresByWindow.get(window)).ifPresent(scores -> addWindow(window, scores));
        }
    }

    /** Returns null if the best tiling so far does not cover the instant. */
    double @Nullable [] getScores(long instant) {
        Tile tile = tilingsByEnd.isEmpty() ? null : tilingsByEnd.lastEntry().getValue();
        while (tile != null && tile.window.start > instant) {
            tile = tile.previous;
        }
        return tile != null && instant < tile.window.end ? tile.scores : null;
    }

    /** Returns the scores of the shortest window that ended last, or null before the first. */
    double @Nullable [] getNewestScores() {
        return newestScores;
    }

    /** Removes what is not needed for {@code instant} and later ones. */
    void removeBefore(long instant) {
        sceneCuts.removeBefore(instant);
        isActiveByStep.headMap(instant).clear();
        Long oldestEnd = tilingsByEnd.floorKey(instant - gridSteps);
        if (oldestEnd != null) {
            tilingsByEnd.headMap(oldestEnd, true).values().forEach(tile -> tile.previous = null);
            tilingsByEnd.headMap(oldestEnd).clear();
        }
    }

    private static double selectMinLength(Model model) {
        return Math.clamp(MIN_LENGTH_FACTOR * listMedianSteps(model)[0], MIN_LENGTH, selectMaxLength(model));
    }

    private static double[] listMedianSteps(Model model) {
        return requireNonNull(model.actionStatistics())
                .streamMedianSeconds()
                .map(seconds -> seconds / model.selectStepSeconds())
                .sorted()
                .toArray();
    }

    /** Omits the windows that are idle or have no view. */
    private Map<Window, Recognizer.WindowScores> scoreBatch(
            List<Window> batch, Set<String> excludedViews, TaskContext context) {
        Map<Window, Map<String, Clip>> clipsByWindow = new LinkedHashMap<>();
        for (Window window : batch) {
            Map<String, Clip> clips =
                    new HashMap<>(recording.sliceClips(window.start * stepSeconds, window.end * stepSeconds));
            clips.keySet().removeAll(excludedViews);
            if (statistics.isActive(clips, recognizer.model().projection().schema())) {
                clipsByWindow.put(window, clips);
            }
        }
        Map<Window, Recognizer.WindowScores> scoresByWindow = new HashMap<>();
        if (!clipsByWindow.isEmpty()) {
            Iterator<Recognizer.WindowScores> scores = recognizer
                    .scoreWindows(List.copyOf(clipsByWindow.values()), context)
                    .iterator();
            clipsByWindow.keySet().forEach(window -> scoresByWindow.put(window, scores.next()));
        }
        return scoresByWindow;
    }

    /** Windows must be added in the order of their ends. */
    private void addWindow(Window window, Recognizer.WindowScores windowScores) {
        long length = window.end - window.start;
        double[] labelScores = windowScores.labelScores();
        double bestScore = IntStream.range(0, labelScores.length)
                .mapToDouble(label -> labelScores[label]
                        - DURATION_PENALTY * StrictMath.pow(StrictMath.log(length / medianSteps[label]), 2))
                .max()
                .orElseThrow();
        double[] scores = Arrays.stream(labelScores)
                .map(score -> score
                        - (windowScores.isNovel() && recognizer.model().instantModel() == null ? NOVELTY_PENALTY : 0))
                .toArray();
        newestScores = length == lengths[0] ? scores : newestScores;
        Map.Entry<Long, Tile> before = tilingsByEnd.floorEntry(window.start);
        Tile previous = before == null ? null : before.getValue();
        long margin = Math.max(sceneCuts.getLookaheadSteps(), (gridSteps + 1) / 2);
        double cost = TILE_COST + SCENE_CUT_COST * sceneCuts.countCuts(window.start + margin, window.end - margin);
        double total =
                (previous == null ? 0 : previous.total) + countActiveSteps(window) * bestScore - cost * lengths[0];
        if (total > (tilingsByEnd.isEmpty() ? 0 : tilingsByEnd.lastEntry().getValue().total)) {
            tilingsByEnd.put(window.end, new Tile(window, scores, total, previous));
        }
    }

    /** Only these steps earn a window's score, so that it does not extend into idle time. */
    private long countActiveSteps(Window window) {
        InputSchema schema = recognizer.model().projection().schema();
        double seconds = Math.max(stepSeconds, ActionStatistics.getActivitySeconds(schema));
        return LongStream.range(window.start, window.end)
                .filter(step -> isActiveByStep.computeIfAbsent(step, _ -> {
                    double endSeconds = (step + 1) * stepSeconds;
                    Map<String, Clip> clips = recording.sliceClips(endSeconds - seconds, endSeconds);
                    // Input that is too slow for this window counts as active.
                    return clips.values().stream()
                                    .allMatch(clip -> clip.frameCount() < ContinuousRecognizer.MIN_ACTIVITY_FRAMES)
                            || statistics.isActive(clips, schema);
                }))
                .count();
    }
}
