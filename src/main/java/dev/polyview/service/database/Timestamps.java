package dev.polyview.service.database;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Creates timestamps for stored rows and reports. */
public final class Timestamps {
    private Timestamps() {}

    /** Truncates to milliseconds, so that the value survives a round trip through PostgreSQL and any client. */
    public static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }
}
