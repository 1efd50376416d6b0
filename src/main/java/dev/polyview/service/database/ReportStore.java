package dev.polyview.service.database;

import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** A table of JSON reports about datasets, from which an erasure removes an actor's name. */
public interface ReportStore {
    List<UUID> findReportIds(String dataset);

    /** Locks the report's row. Returns empty if it has been deleted. */
    Optional<String> findReportJson(UUID id);

    void updateReportJson(UUID id, String json);
}
