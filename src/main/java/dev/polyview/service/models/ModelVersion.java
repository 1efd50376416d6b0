package dev.polyview.service.models;

import dev.polyview.service.naming.ModelReference;
import java.util.UUID;

/** Identifies one version of a model and its file. */
public record ModelVersion(UUID id, String name, int version, String fileHash) {
    /** Returns {@code name@version}. */
    public String reference() {
        return ModelReference.format(name, version);
    }
}
