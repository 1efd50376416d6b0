package dev.polyview.engine.io.table;

import dev.polyview.engine.BadInputException;

/** Size limits for tables, which prevent one upload from exhausting the heap. */
public final class TableLimits {
    public static final int MAX_FRAMES = 1_000_000;
    static final int MAX_COLUMNS = 4_096;
    public static final int MAX_CELLS = 20_000_000;

    /** A larger value is a missing-value sentinel or an undetected timestamp, and would dominate every variance. */
    public static final double MAX_MAGNITUDE = 1e15;

    private TableLimits() {}

    public static void requireWithinLimits(long frameCount, long columnCount) {
        if (columnCount > MAX_COLUMNS) {
            throw new BadInputException(
                    "column count %,d exceeds the maximum of %,d; each row must be one frame",
                    columnCount, MAX_COLUMNS);
        }
        if (frameCount > MAX_FRAMES) {
            throw new BadInputException("the table exceeds the maximum of %,d frames; split the recording", MAX_FRAMES);
        }
        requireCellCountWithinLimit((double) frameCount * (double) columnCount);
    }

    static void requireCellCountWithinLimit(double cellCount) {
        if (cellCount > MAX_CELLS) {
            throw new BadInputException("the table exceeds the maximum of %,d cells; split the recording", MAX_CELLS);
        }
    }
}
