package dev.polyview.service.evaluations;

import dev.polyview.service.database.JsonColumnConverter;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.UUID;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;

/** A row of the {@code evaluation} table: the report, and copies of the fields that lists show. */
@Entity
@SuppressWarnings("UnusedVariable") // Spring Data queries read the fields.
class Evaluation {

    @Immutable
    static class ReportConverter extends JsonColumnConverter<EvaluationReport> {
        ReportConverter() {
            super(new TypeReference<>() {});
        }
    }

    @Id
    private UUID id;

    @Column(insertable = false, updatable = false)
    private long position;

    private String dataset;
    private @Nullable UUID comparisonId;
    private long revision;
    private @Nullable String model;
    private @Nullable Boolean passed;
    private String preset;
    private double accuracy;
    private @Nullable Double frameAccuracy;
    private @Nullable Double meanRecall;

    @Column(name = "segment_f1")
    private @Nullable Double segmentF1;

    private Instant createdAt;

    @Enumerated(EnumType.STRING)
    private EvaluationTask task;

    @Convert(converter = ReportConverter.class)
    private EvaluationReport report;

    Evaluation() {}

    Evaluation(EvaluationReport report, @Nullable UUID comparisonId) {
        this.comparisonId = comparisonId;
        revision = report.source().revision();
        model = report.model();
        passed = report.gate() == null ? null : report.gate().passed();
        id = report.id();
        dataset = report.source().dataset();
        preset = report.recipe().preset().toString();
        accuracy = report.accuracy();
        task = report.task();
        frameAccuracy = report.frameAccuracy();
        meanRecall = report.meanRecall();
        segmentF1 = report.segmentF1();
        createdAt = report.createdAt();
        this.report = report;
    }

    String dataset() {
        return dataset;
    }

    EvaluationReport report() {
        return report;
    }
}
