package dev.polyview.service.comparisons;

import dev.polyview.service.database.JsonColumnConverter;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.UUID;
import org.hibernate.annotations.Immutable;
import tools.jackson.core.type.TypeReference;

/** A row of the {@code comparison} table: the report, and copies of the fields that lists show. */
@Entity
@SuppressWarnings("UnusedVariable") // Spring Data queries read the fields.
class Comparison {

    @Immutable
    static class ReportConverter extends JsonColumnConverter<ComparisonReport> {
        ReportConverter() {
            super(new TypeReference<>() {});
        }
    }

    @Id
    private UUID id;

    @Column(insertable = false, updatable = false)
    private long position;

    private String dataset;
    private String best;
    private Instant createdAt;

    @Convert(converter = ReportConverter.class)
    private ComparisonReport report;

    Comparison() {}

    Comparison(ComparisonReport report) {
        id = report.id();
        dataset = report.source().dataset();
        best = report.candidates().getFirst().name();
        createdAt = report.createdAt();
        this.report = report;
    }

    String dataset() {
        return dataset;
    }

    ComparisonReport report() {
        return report;
    }
}
