package dev.polyview.service.recordings;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.annotation.MaskFile;
import dev.polyview.engine.io.table.JsonFrames;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.storage.TempFiles;
import io.swagger.v3.oas.annotations.media.Schema;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Schema(
        name = "ViewContent",
        description = "A view's recording: either a file, or a table's frames as arrays of numbers")
public record ViewPayload(
        @Schema(example = "wrist") String name,

        @Schema(description = "The extension determines the format", example = "wrist.csv") @Nullable
        String fileName,

        @Schema(example = "eCx5CjAuMSwwLjUKMC4yLDAuNAo=") @Nullable
        String contentBase64,

        @Schema(description = "The column names of frames") @Nullable
        List<String> columns,

        @Schema(description = "A list of values for each frame, with null where one is missing") @Nullable
        List<List<@Nullable Double>> frames,

        @Nullable TimeRange span,

        @Schema(description = "Silhouette masks for a video, used instead of automatic tracking") @Nullable
        FileContent mask,

        @Schema(description = "A table of the person's bounding box in each frame, used instead of automatic tracking")
        @Nullable
        FileContent boxes) {

    record FileContent(@Schema(example = "front_mask.npy") String fileName, String contentBase64) {}

    UploadedView toUploadedView(TempFiles tempFiles) {
        String view = UploadedViews.validateViewName(name);
        if ((contentBase64 == null) == (frames == null)) {
            throw new BadInputException("view '%s' needs either contentBase64 or frames", view);
        }
        String effectiveFileName = frames == null ? NameRules.validateName("fileName", fileName) : "frames.json";
        Path path = frames == null
                ? decodeToFile(view, contentBase64, tempFiles)
                : tempFiles.write(new JsonFrames(columns, frames)::writeTo);
        PersonAnnotations annotations = new PersonAnnotations(
                mask == null
                        ? null
                        : MaskFile.of(
                                decodeToFile(view + ":mask", mask.contentBase64, tempFiles),
                                NameRules.validateName("mask.fileName", mask.fileName),
                                effectiveFileName),
                boxes == null
                        ? null
                        : MediaFile.of(
                                decodeToFile(view + ":boxes", boxes.contentBase64, tempFiles),
                                NameRules.validateName("boxes.fileName", boxes.fileName)));
        return UploadedView.of(
                view, MediaFile.of(path, effectiveFileName), annotations, span == null ? TimeRange.UNBOUNDED : span);
    }

    private static Path decodeToFile(String view, @Nullable String base64, TempFiles tempFiles) {
        try {
            byte[] content =
                    Base64.getDecoder().decode(requireNonNullElse(base64, "").replaceAll("\\s", ""));
            return tempFiles.write(out -> out.write(content));
        } catch (IllegalArgumentException _) {
            throw new BadInputException("view '%s': contentBase64 is not Base64", view);
        }
    }
}
