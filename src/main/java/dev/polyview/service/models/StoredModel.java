package dev.polyview.service.models;

import dev.polyview.service.database.JsonColumnConverter;
import jakarta.persistence.Convert;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.UUID;
import org.hibernate.annotations.Immutable;
import tools.jackson.core.type.TypeReference;

/** A row of the {@code model} table: one version of a model. */
@Entity
@SuppressWarnings("UnusedVariable") // SQL queries read fileHash.
@Table(name = "model")
class StoredModel {

    @Immutable
    static class DescriptionConverter extends JsonColumnConverter<ModelDescription> {
        DescriptionConverter() {
            super(new TypeReference<>() {});
        }
    }

    @Id
    private UUID id;

    private String name;
    private int version;
    private String fileHash;

    @Convert(converter = DescriptionConverter.class)
    private ModelDescription description;

    StoredModel() {}

    StoredModel(ModelDescription description, String fileHash) {
        id = UUID.randomUUID();
        name = description.name();
        version = description.version();
        this.fileHash = fileHash;
        this.description = description;
    }

    UUID id() {
        return id;
    }

    String name() {
        return name;
    }

    int version() {
        return version;
    }

    ModelDescription description() {
        return description;
    }
}
