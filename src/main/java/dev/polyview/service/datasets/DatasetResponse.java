package dev.polyview.service.datasets;

import dev.polyview.engine.descriptor.FeatureSchema;
import dev.polyview.service.web.HasLocation;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;

@Schema(name = "Dataset")
record DatasetResponse(
        @Schema(example = "exercises") String name,

        @Schema(description = "Incremented by each change", example = "1")
        long revision,

        @Schema(example = "72") int sequenceCount,
        @Schema(example = "[\"front\", \"side\"]") List<String> views,
        @Schema(example = "[\"squat\", \"wave\"]") List<String> labels,
        @Schema(example = "[\"actor-1\", \"actor-2\"]") List<String> actors,

        @Schema(description = "The kind and columns of each view")
        SortedMap<String, FeatureSchema> viewColumns,

        @Schema(description = "Whether uploaded files are stored in addition to their features")
        boolean keepOriginals,

        Instant createdAt)
        implements HasLocation {
    @Override
    public String path() {
        return "/v1/datasets/" + name;
    }
}
