package dev.polyview.service.evaluations;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.validation.Protocol;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.snapshots.SnapshotService;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cross-validation protocol as a request states it. */
@Schema(
        description = "How sequences are split, by one of folds, testActors and tag. Defaults to leave-one-actor-out",
        example = "{\"folds\": 5}")
public record ProtocolRequest(
        @Schema(description = "Splits the actors into this many groups, and holds out each group") @Min(2) @Nullable
        Integer folds,

        @Schema(description = "Tests on these actors, and trains on the rest")
        @Size(min = 1, message = "must not be empty")
        @Nullable
        List<@NotNull String> testActors,

        @Schema(description = "Holds out each value of this tag, such as a site or a day") @Nullable
        String tag,

        @Schema(
                description =
                        "With tag: whether a fold may train on its test actors' sequences with other tag values. Defaults to false")
        @Nullable
        Boolean shareActors) {

    public static Protocol resolve(@Nullable ProtocolRequest request, SnapshotService.SnapshotSummary summary) {
        Protocol protocol = request == null ? Protocol.LEAVE_ONE_ACTOR_OUT : request.resolve(summary);
        protocol.requireSplittable(summary.sequencesWithoutClips());
        return protocol;
    }

    private Protocol resolve(SnapshotService.SnapshotSummary summary) {
        if (Stream.of(folds, testActors, tag).filter(Objects::nonNull).count() > 1) {
            throw new BadInputException("protocol accepts only one of folds, testActors and tag");
        }
        boolean sharesActors = requireNonNullElse(shareActors, false);
        if (sharesActors && tag == null) {
            throw new BadInputException("protocol.shareActors requires protocol.tag");
        }
        return new Protocol(
                folds,
                testActors == null ? null : summary.resolveActors("protocol.testActors", testActors),
                tag == null ? null : NameRules.validateName("protocol.tag", tag).toLowerCase(Locale.ROOT),
                sharesActors);
    }
}
