package dev.polyview.engine.continuous;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.SequenceResampler;
import dev.polyview.engine.range.RangeMismatch;
import dev.polyview.engine.recognition.Model;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Compares windows of a recording with the model's input limits. Short windows are often out of range by chance, so a view
 * is excluded only if most are. A view in another unit is excluded throughout. One with another direction is excluded
 * only where it is out of range, because a posture between the actions has the same effect.
 */
final class RangeMonitor {
    /** The counts are halved at this number, so that a stream's old windows lose their weight. */
    static final int MAX_WINDOW_COUNT = 200;

    private final class ViewCounts {
        int windowCount = priorWindowCount;
        int mismatchCount;
        int unitMismatchCount;
        List<RangeMismatch> mismatches = List.of();
        List<RangeMismatch> unitMismatches = List.of();

        void add(List<RangeMismatch> windowMismatches) {
            if (windowCount == MAX_WINDOW_COUNT) {
                windowCount /= 2;
                mismatchCount /= 2;
                unitMismatchCount /= 2;
            }
            windowCount++;
            if (!windowMismatches.isEmpty()) {
                mismatchCount++;
                mismatches = windowMismatches;
            }
            if (windowMismatches.stream().anyMatch(RangeMismatch.Magnitude.class::isInstance)) {
                unitMismatchCount++;
                unitMismatches = windowMismatches;
            }
        }

        boolean isMostlyMismatched() {
            return 2L * mismatchCount > windowCount;
        }

        boolean isInOtherUnit() {
            return 2L * unitMismatchCount > windowCount;
        }
    }

    private final Model model;
    private final InputSchema schema;
    private final int priorWindowCount;
    private final SortedMap<String, ViewCounts> activeCounts = new TreeMap<>();

    /** Idle windows exclude nothing. They give a warning if there are no others, as when the values are far too small. */
    private final SortedMap<String, ViewCounts> idleCounts = new TreeMap<>();

    /** Each view starts with {@code priorWindowCount} windows that are in range. */
    RangeMonitor(Model model, int priorWindowCount) {
        this.model = model;
        this.priorWindowCount = priorWindowCount;
        schema = model.projection().schema();
    }

    /** Counts the window, and returns the views to exclude from it. */
    Set<String> addWindow(Map<String, Clip> window) {
        Map<String, List<RangeMismatch>> mismatchesByView = findMismatches(window);
        boolean isIdle = mismatchesByView.isEmpty()
                || !requireNonNull(model.actionStatistics()).isActive(window, schema);
        mismatchesByView.forEach((view, mismatches) -> (isIdle ? idleCounts : activeCounts)
                .computeIfAbsent(view, _ -> new ViewCounts())
                .add(mismatches));
        return selectExcludedViews(mismatchesByView);
    }

    /** Returns the views to exclude from a window, without counting it. */
    Set<String> findExcludedViews(Map<String, Clip> window) {
        return selectExcludedViews(findMismatches(window));
    }

    boolean hasMismatchedViews() {
        return activeCounts.values().stream().anyMatch(ViewCounts::isMostlyMismatched);
    }

    Set<String> getViewsInOtherUnits() {
        return selectExcludedViews(Map.of());
    }

    List<String> createWarnings() {
        List<String> warnings = new ArrayList<>();
        idleCounts.forEach((view, counts) -> {
            if (activeCounts.isEmpty() && counts.isMostlyMismatched()) {
                warnings.add("View '%s' is idle, or out of range. %s"
                        .formatted(view, RangeMismatch.formatWarning(counts.mismatches)));
            }
        });
        activeCounts.forEach((view, counts) -> {
            if (counts.isInOtherUnit()) {
                warnings.add("View '%s' is excluded. %s"
                        .formatted(view, RangeMismatch.formatWarning(counts.unitMismatches)));
            } else if (counts.isMostlyMismatched()) {
                warnings.add("View '%s' is excluded from most of the recording. %s"
                        .formatted(view, RangeMismatch.formatWarning(counts.mismatches)));
            }
        });
        return warnings;
    }

    private Set<String> selectExcludedViews(Map<String, List<RangeMismatch>> mismatchesByView) {
        return activeCounts.entrySet().stream()
                .filter(view -> view.getValue().isInOtherUnit()
                        || (view.getValue().isMostlyMismatched()
                                && !mismatchesByView
                                        .getOrDefault(view.getKey(), List.of())
                                        .isEmpty()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** Has an entry for each view of the window that has limits. */
    private Map<String, List<RangeMismatch>> findMismatches(Map<String, Clip> window) {
        List<String> viewNames = schema.viewNames();
        Map<String, Clip> clips = new HashMap<>(window);
        clips.keySet()
                .retainAll(model.inputLimits().viewRanges().stream()
                        .map(range -> viewNames.get(range.viewIndex()))
                        .toList());
        if (clips.isEmpty()) {
            return Map.of();
        }
        Map<Integer, List<RangeMismatch>> byIndex =
                model.inputLimits().findMismatches(new SequenceResampler(schema, clips).computeDescriptors(), schema);
        return clips.keySet().stream()
                .collect(Collectors.toMap(
                        view -> view, view -> byIndex.getOrDefault(viewNames.indexOf(view), List.of())));
    }
}
