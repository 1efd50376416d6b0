package dev.polyview.service.imports;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.FeatureSchema;
import dev.polyview.engine.descriptor.PersonPresence;
import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.service.datasets.StoredClip;

/**
 * A clip whose features are stored, but that is not yet part of a dataset. Its JSON is hashed into idempotency
 * fingerprints.
 *
 * @param location identifies the file in error messages
 */
record StagedClip(
        StoredClip clip,
        @JsonProperty("columns") FeatureSchema featureSchema,
        @JsonProperty("place") String location) {
    /** {@code trimmedClip} must be that range of the same file. */
    StagedClip withTimeRange(TimeRange range, Clip trimmedClip) {
        return new StagedClip(
                new StoredClip(
                        clip.fileName(),
                        clip.sha256(),
                        clip.featuresHash(),
                        range,
                        trimmedClip.frameCount(),
                        clip.missingCells(),
                        trimmedClip.isConstant(),
                        trimmedClip.findPerson() == PersonPresence.NOT_FOUND,
                        trimmedClip.findConstantColumns(),
                        clip.mask(),
                        clip.boxes()),
                featureSchema,
                location);
    }
}
