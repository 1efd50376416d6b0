package dev.polyview.service.config;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.recognition.ExtractionMemory;
import dev.polyview.service.errors.SizeLimitException;
import dev.polyview.service.errors.UnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Admits requests and jobs by their memory estimates. Large reservations share the capacity in order of arrival. Small
 * ones skip the queue, and have additional headroom that large ones cannot take.
 */
public final class MemoryBudget {
    private static final int CAPACITY_TO_HEADROOM_RATIO = 12;
    private static final int PRIORITY_JOB_DIVISOR = 4;
    private static final Duration CANCELLATION_CHECK_INTERVAL = Duration.ofMillis(250);

    /** Reserved memory, which closing releases. The budget's monitor guards its size. */
    public final class Reservation implements AutoCloseable {
        /** The reserving thread, or a unique object for a stream, whose messages arrive on any thread. */
        private final Object owner;

        private final long arrivalIndex = arrivalCounter.getAndIncrement();
        private final boolean forJob;
        private long bytes;

        private Reservation(boolean forJob, long bytes) {
            this(Thread.currentThread(), forJob, bytes);
        }

        private Reservation(Object owner, boolean forJob, long bytes) {
            this.owner = owner;
            this.forJob = forJob;
            this.bytes = bytes;
        }

        @Override
        public void close() {
            release(this);
        }
    }

    private final long capacityBytes;
    private final long headroomBytes;
    private final Duration requestTimeout;
    private final AtomicLong arrivalCounter = new AtomicLong();
    private final Set<Reservation> admitted = new HashSet<>();
    private final List<Reservation> waiting = new ArrayList<>();
    private final Object unreservedStepLock = new Object();

    MemoryBudget(long capacityBytes, Duration requestTimeout) {
        this.capacityBytes = capacityBytes;
        headroomBytes = capacityBytes / CAPACITY_TO_HEADROOM_RATIO;
        this.requestTimeout = requestTimeout;
    }

    public long capacityBytes() {
        return capacityBytes;
    }

    /** Blocks until the memory is available or the job is cancelled. The job must hold no other reservation. */
    public Reservation reserveForJob(long bytes, TaskContext context) {
        requireWithinLimit(bytes, capacityBytes);
        Reservation reservation = new Reservation(true, bytes);
        try {
            enqueue(reservation);
            while (!awaitAdmission(reservation, CANCELLATION_CHECK_INTERVAL)) {
                context.throwIfCancelled();
            }
            return reservation;
        } catch (RuntimeException | Error exception) {
            reservation.close();
            throw exception;
        }
    }

    /**
     * Blocks until the memory is available. The calling thread may already hold a reservation for its request's body.
     *
     * @throws UnavailableException after the timeout, or if waiting would deadlock with other such threads
     */
    public synchronized Reservation reserveForRequest(long bytes) {
        long limitBytes = getRequestLimitBytes();
        requireWithinLimit(bytes, limitBytes);
        boolean wouldDeadlock = limitBytes < capacityBytes && bytes + sumBlockedBytes() > limitBytes;
        return admit(new Reservation(false, bytes), wouldDeadlock ? Duration.ZERO : requestTimeout);
    }

    /**
     * Reserves memory for the lifetime of a stream, which counts as a job because it may run for hours.
     *
     * @throws UnavailableException if the memory is not available at once
     */
    public Reservation reserveForStream(long bytes) {
        requireWithinLimit(bytes, capacityBytes);
        return admit(new Reservation(new Object(), true, bytes), Duration.ZERO);
    }

    /** Like {@link #reserveForRequest}, for a stream's message, which does not belong to the calling thread. */
    public Reservation reserveForMessage(long bytes) {
        requireWithinLimit(bytes, capacityBytes);
        return admit(new Reservation(new Object(), false, bytes), requestTimeout);
    }

    private synchronized Reservation admit(Reservation reservation, Duration timeout) {
        try {
            enqueue(reservation);
            if (!awaitAdmission(reservation, timeout)) {
                throw new UnavailableException(
                        "the request's memory estimate of %,d MB exceeds what other requests and jobs leave of %,d MB; retry later",
                        toMegabytes(reservation.bytes), capacityBytes >> 20);
            }
            return reservation;
        } catch (RuntimeException | Error exception) {
            reservation.close();
            throw exception;
        }
    }

    /**
     * Runs a step that must not wait for memory, because its task may hold a reservation or a row lock. Steps whose memory
     * is not available run one at a time.
     */
    public <T> T runWithoutQueueing(ExtractionMemory estimate, Supplier<T> step) {
        try (Reservation reservation = createEmptyReservation(true)) {
            if (tryGrow(reservation, estimate.heapBytes() + estimate.nativeBytes())) {
                return step.get();
            }
        }
        synchronized (unreservedStepLock) {
            return step.get();
        }
    }

    /** Returns the most that the calling thread can reserve in addition to what it holds. */
    synchronized long getRequestLimitBytes() {
        Thread thread = Thread.currentThread();
        return capacityBytes - sumAdmittedBytes(reservation -> reservation.owner.equals(thread));
    }

    /** Returns an empty reservation without waiting, for {@link #tryGrow}. */
    synchronized Reservation createEmptyReservation(boolean forJob) {
        Reservation reservation = new Reservation(forJob, 0);
        admitted.add(reservation);
        return reservation;
    }

    /** Never blocks. A reservation that is already large has passed the queue, and does not queue again. */
    synchronized boolean tryGrow(Reservation reservation, long bytes) {
        long previousBytes = reservation.bytes;
        if (bytes <= previousBytes) {
            return true;
        }
        boolean hasPassedQueue = !isSmall(reservation);
        reservation.bytes = bytes;
        if (fits(reservation) && (hasPassedQueue || !isBehindAnother(reservation))) {
            return true;
        }
        reservation.bytes = previousBytes;
        return false;
    }

    public static void requireWithinLimit(long bytes, long limitBytes) {
        if (bytes > limitBytes) {
            throw new SizeLimitException(
                    "the input's memory estimate of %,d MB exceeds the maximum of %,d MB; split the recording, or increase -Xmx in JAVA_OPTS",
                    toMegabytes(bytes), limitBytes >> 20);
        }
    }

    private synchronized void enqueue(Reservation reservation) {
        waiting.add(reservation);
    }

    private synchronized boolean awaitAdmission(Reservation reservation, Duration timeout) {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        try {
            while (!fits(reservation) || isBehindAnother(reservation)) {
                long remainingNanos = deadlineNanos - System.nanoTime();
                if (remainingNanos <= 0) {
                    return false;
                }
                // The interval bounds the delay after a change in the queue that releases no memory.
                TimeUnit.NANOSECONDS.timedWait(this, Math.min(remainingNanos, CANCELLATION_CHECK_INTERVAL.toNanos()));
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
        admitted.add(reservation);
        waiting.remove(reservation);
        notifyAll();
        return true;
    }

    private synchronized void release(Reservation reservation) {
        admitted.remove(reservation);
        waiting.remove(reservation);
        notifyAll();
    }

    /** Half of the headroom is for small requests alone, because even a small job can run for minutes. */
    private boolean fits(Reservation candidate) {
        long totalBytes = candidate.bytes + sumAdmittedBytes(other -> !other.equals(candidate));
        if (totalBytes > capacityBytes + headroomBytes) {
            return false;
        }
        long smallRequestBytes = sumAdmittedBytes(other -> !other.equals(candidate) && !other.forJob && isSmall(other));
        return isSmall(candidate)
                ? !candidate.forJob || totalBytes - smallRequestBytes <= capacityBytes + headroomBytes / 2
                : totalBytes - smallRequestBytes <= capacityBytes;
    }

    /**
     * A reservation may overtake an earlier one if both will fit once the requests before that one complete. A request also
     * overtakes one that waits for a job, which may run for hours.
     */
    private boolean isBehindAnother(Reservation candidate) {
        if (waiting.isEmpty() || isSmall(candidate) || hasPriority(candidate)) {
            return false;
        }
        long attainableBytes =
                capacityBytes - sumAdmittedBytes(other -> other.forJob && !other.equals(candidate)) - sumBlockedBytes();
        return waiting.stream()
                .filter(other -> hasPriority(other) || other.arrivalIndex < candidate.arrivalIndex)
                .anyMatch(earlier -> {
                    long overtakingBytes = candidate.bytes
                            + sumAdmittedBytes(other -> !other.forJob
                                    && !other.equals(candidate)
                                    && (hasPriority(earlier) || other.arrivalIndex > earlier.arrivalIndex));
                    return earlier.bytes > attainableBytes
                            ? candidate.forJob
                            : earlier.bytes + overtakingBytes > attainableBytes;
                });
    }

    /** Few jobs run at once, so those of moderate size go first, and a burst of large requests cannot stall them. */
    private boolean hasPriority(Reservation reservation) {
        return reservation.forJob && reservation.bytes <= capacityBytes / PRIORITY_JOB_DIVISOR;
    }

    private boolean isSmall(Reservation reservation) {
        return reservation.bytes <= headroomBytes / 2;
    }

    /** Returns the memory of the requests that are waiting for more. */
    private long sumBlockedBytes() {
        return sumAdmittedBytes(
                held -> !held.forJob && waiting.stream().anyMatch(other -> other.owner.equals(held.owner)));
    }

    private long sumAdmittedBytes(Predicate<Reservation> filter) {
        long bytes = 0;
        for (Reservation reservation : admitted) {
            bytes += filter.test(reservation) ? reservation.bytes : 0;
        }
        return bytes;
    }

    private static long toMegabytes(long bytes) {
        return Math.ceilDiv(bytes, 1 << 20);
    }
}
