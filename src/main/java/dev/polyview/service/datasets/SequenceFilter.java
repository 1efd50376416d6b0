package dev.polyview.service.datasets;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.service.naming.NameRules;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Schema(name = "Selection", description = "Selects the sequences that match all of the specified fields")
public record SequenceFilter(
        @JsonProperty("actors") @Size(min = 1, message = "must not be empty") @Nullable
        List<@NotNull String> actors,

        @JsonProperty("labels") @Size(min = 1, message = "must not be empty") @Nullable
        List<@NotNull String> labels,

        @JsonProperty("tags")
        @Schema(description = "For each tag, the accepted values", example = "{\"visit\": [\"1\", \"2\"]}")
        @Nullable
        Map<String, @NotEmpty List<@NotNull String>> tags) {
    public static final SequenceFilter ALL = new SequenceFilter(null, null, null);

    boolean matchesAll() {
        return actors == null && labels == null && (tags == null || tags.isEmpty());
    }

    /** Returns this filter with the dataset's spellings. An actor or label that no sequence has is rejected. */
    public SequenceFilter resolveNames(List<StoredSequence> sequences) {
        return new SequenceFilter(
                actors == null
                        ? null
                        : NameResolver.resolveNames(
                                "select.actors",
                                actors,
                                NameResolver.listDistinct(sequences, StoredSequence::actor),
                                NameRules::normalizeName),
                labels == null
                        ? null
                        : NameResolver.resolveNames(
                                "select.labels",
                                labels,
                                NameResolver.listDistinct(sequences, StoredSequence::label),
                                String::strip),
                tags);
    }

    public boolean matches(StoredSequence sequence) {
        return (actors == null || actors.contains(sequence.actor()))
                && (labels == null || labels.contains(sequence.label()))
                && (tags == null
                        || tags.entrySet().stream()
                                .allMatch(tag -> tag.getValue()
                                        .contains(sequence.tags()
                                                .getOrDefault(tag.getKey().toLowerCase(Locale.ROOT), ""))));
    }
}
