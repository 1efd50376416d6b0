package dev.polyview.service.streams;

import dev.polyview.service.config.MemoryBudget;
import dev.polyview.service.errors.SizeLimitException;
import org.jspecify.annotations.Nullable;

/** Assembles one text message from its fragments. A large message reserves its memory as it grows. */
final class MessageBuffer implements AutoCloseable {
    /** The maximum length of a message that reserves no memory, and so of one from an unauthenticated client. */
    static final int MAX_SMALL_LENGTH = 64 << 10;

    static final int MAX_LENGTH = 16 << 20;

    /** The text with its spare capacity, and the frames or the image that are parsed from it. */
    private static final long BYTES_PER_CHARACTER = 10;

    private final MemoryBudget budget;
    private final int maxLength;
    private final StringBuilder text = new StringBuilder();
    private int reservedLength = MAX_SMALL_LENGTH;
    private MemoryBudget.@Nullable Reservation reservation;
    private boolean closed;

    MessageBuffer(MemoryBudget budget, int maxLength) {
        this.budget = budget;
        this.maxLength = maxLength;
    }

    /** Blocks while the memory is not available, which stops reading from the client. */
    void append(String fragment) {
        int length = text.length() + fragment.length();
        if (length > maxLength) {
            throw new SizeLimitException("the message exceeds the maximum of %,d characters", maxLength);
        }
        if (length > reservedLength) {
            reservedLength = Math.min(maxLength, Math.max(length, 2 * reservedLength));
            replaceReservation(budget.reserveForMessage(BYTES_PER_CHARACTER * reservedLength));
        }
        text.append(fragment);
    }

    CharSequence getText() {
        return text;
    }

    private synchronized void replaceReservation(MemoryBudget.Reservation largerReservation) {
        if (reservation != null) {
            reservation.close();
        }
        reservation = largerReservation;
        if (closed) {
            largerReservation.close();
        }
    }

    /** May be called from any thread, and repeatedly. */
    @Override
    public synchronized void close() {
        closed = true;
        if (reservation != null) {
            reservation.close();
        }
    }
}
