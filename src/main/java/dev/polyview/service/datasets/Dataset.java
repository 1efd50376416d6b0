package dev.polyview.service.datasets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.polyview.engine.descriptor.FeatureSchema;
import dev.polyview.service.database.JsonColumnConverter;
import dev.polyview.service.database.Timestamps;
import jakarta.persistence.Convert;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.hibernate.annotations.Immutable;
import tools.jackson.core.type.TypeReference;

/**
 * A row of the {@code dataset} table. Each change increments {@code revision}, and revisions below {@code purgedTo}
 * are no longer readable.
 */
@Entity
public class Dataset {

    @Immutable
    static class ViewsConverter extends JsonColumnConverter<SortedMap<String, FeatureSchema>> {
        ViewsConverter() {
            super(new TypeReference<>() {});
        }
    }

    @Id
    private UUID id;

    private String name;
    private long revision;
    private long purgedTo;
    private boolean keepOriginals;

    @Convert(converter = ViewsConverter.class)
    private SortedMap<String, FeatureSchema> views;

    private Instant createdAt;

    Dataset() {}

    public Dataset(String name, boolean keepOriginals) {
        id = UUID.randomUUID();
        this.name = name;
        this.keepOriginals = keepOriginals;
        views = new TreeMap<>();
        createdAt = Timestamps.now();
    }

    public UUID id() {
        return id;
    }

    /** Returns the blob owner of a dataset name's pending upload parts. No row has this id, so the cleanup task deletes parts that expire. */
    public static UUID getUploadPartOwnerId(String name) {
        return UUID.nameUUIDFromBytes(("parts of " + name).getBytes(UTF_8));
    }

    public String name() {
        return name;
    }

    public long revision() {
        return revision;
    }

    public boolean keepOriginals() {
        return keepOriginals;
    }

    Instant createdAt() {
        return createdAt;
    }

    /** Returns a copy of each view's feature schema, which the view's first recording defined. */
    public SortedMap<String, FeatureSchema> views() {
        return new TreeMap<>(views);
    }

    /** Returns whether all sequences of that revision are still stored. */
    public boolean isRevisionAvailable(long earlierRevision) {
        return earlierRevision >= purgedTo;
    }

    void markEarlierRevisionsPurged() {
        purgedTo = revision;
    }

    public void incrementRevision(SortedMap<String, FeatureSchema> newViews) {
        revision++;
        views = new TreeMap<>(newViews);
    }
}
