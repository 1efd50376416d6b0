package dev.polyview.service.database;

import java.nio.file.Path;

/** The size of a volume, and the part of it that new data can use. */
public record DiskSpace(long totalBytes, long usableBytes) {
    private static final long MAX_RESERVE_BYTES = 1L << 30;

    public static DiskSpace of(Path directory) {
        return new DiskSpace(
                directory.toFile().getTotalSpace(), directory.toFile().getUsableSpace());
    }

    /** Returns the space to keep free, because PostgreSQL needs some even to delete data. */
    public long computeReserveBytes() {
        return Math.min(totalBytes / 8, MAX_RESERVE_BYTES);
    }
}
