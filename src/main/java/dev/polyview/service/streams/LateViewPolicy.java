package dev.polyview.service.streams;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides when a stream stops waiting for a late view. Only the time in which the server waits for the client counts, so
 * a client that sends faster than real time gets the same messages however it interleaves its views.
 */
final class LateViewPolicy {
    private static final long TIMEOUT_NANOS = Duration.ofSeconds(1).toNanos();

    private final Map<String, Long> waitedNanosByLateView = new HashMap<>();

    /**
     * Returns the views to suspend after a message. Its own view is never among them, because it may be catching up.
     *
     * @param waitedNanos the time for which the server waited for the message
     * @param lateViews the views that are late after the message
     */
    List<String> selectViewsToSuspend(String messageView, long waitedNanos, Set<String> lateViews) {
        waitedNanosByLateView.keySet().retainAll(lateViews);
        lateViews.forEach(view -> waitedNanosByLateView.merge(view, 0L, (totalNanos, _) -> totalNanos + waitedNanos));
        List<String> expiredViews = waitedNanosByLateView.entrySet().stream()
                .filter(entry ->
                        entry.getValue() >= TIMEOUT_NANOS && !entry.getKey().equals(messageView))
                .map(Map.Entry::getKey)
                .toList();
        expiredViews.forEach(waitedNanosByLateView::remove);
        return expiredViews;
    }
}
