package dev.polyview.service.projections;

import dev.polyview.service.database.JsonColumnConverter;
import jakarta.persistence.Convert;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.UUID;
import org.hibernate.annotations.Immutable;
import tools.jackson.core.type.TypeReference;

/** A row of the {@code projection} table. */
@Entity
@Table(name = "projection")
public class StoredProjection {

    @Immutable
    static class DescriptionConverter extends JsonColumnConverter<ProjectionDescription> {
        DescriptionConverter() {
            super(new TypeReference<>() {});
        }
    }

    @Id
    private UUID id;

    private String name;
    private String fileHash;
    private String sampleHash;
    private String dataset;

    @Convert(converter = DescriptionConverter.class)
    private ProjectionDescription description;

    StoredProjection() {}

    StoredProjection(ProjectionDescription description, String fileHash, String sampleHash) {
        this.sampleHash = sampleHash;
        id = UUID.randomUUID();
        name = description.name();
        dataset = description.source().dataset();
        this.fileHash = fileHash;
        this.description = description;
    }

    UUID id() {
        return id;
    }

    String name() {
        return name;
    }

    String dataset() {
        return dataset;
    }

    String sampleHash() {
        return sampleHash;
    }

    public String fileHash() {
        return fileHash;
    }

    public ProjectionDescription description() {
        return description;
    }
}
