package dev.polyview.service.datasets;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.service.recordings.FileReference;
import dev.polyview.service.recordings.StoredViewFiles;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Schema(name = "Clip", description = "One view of a sequence")
public record StoredClip(
        @Schema(example = "wave_3_front.mp4") String fileName,

        @Schema(description = "The SHA-256 hash of the file")
        String sha256,

        @JsonIgnore String featuresHash,
        TimeRange span,

        @Schema(description = "The frame count of the clip, before resampling", example = "60")
        int frames,

        @Schema(description = "Table cells in the file that were empty or not numeric")
        int missingCells,

        @Schema(description = "Whether every frame is the same")
        boolean still,

        @Schema(description = "Whether the clip is a video of full frames in which no person was found")
        boolean personNotFound,

        @Schema(description = "The table columns that are constant or empty, by name or 1-based number")
        List<String> deadColumns,

        @Nullable StoredMask mask,
        @Nullable FileReference boxes) {

    /** A clip's mask file, and the hash of the radial features that were computed with it. */
    @Schema(name = "Mask")
    public record StoredMask(
            @Schema(example = "wave_3_front_mask.npy") String fileName,

            @Schema(description = "The SHA-256 hash of the file")
            String sha256,

            @JsonIgnore String radialHash) {}

    /** Returns the hashes of the blobs that the clip's dataset must retain: its features, and optionally its files. */
    public Stream<String> listBlobHashes(boolean includeUploadedFiles) {
        Stream<String> features =
                Stream.of(featuresHash, mask == null ? null : mask.radialHash).flatMap(Stream::ofNullable);
        Stream<String> originals = Stream.of(
                        sha256, mask == null ? null : mask.sha256, boxes == null ? null : boxes.sha256())
                .flatMap(Stream::ofNullable);
        return includeUploadedFiles ? Stream.concat(features, originals) : features;
    }

    /** Returns the suffix of the file name that selects an array or a sheet. Without one, the file is one recording. */
    @JsonIgnore
    public String getEntrySelector() {
        return fileName.substring(MediaFile.parseFileName(fileName).length());
    }

    public StoredViewFiles toViewFiles(String view) {
        return new StoredViewFiles(
                view,
                new FileReference(fileName, sha256),
                mask == null ? null : new FileReference(mask.fileName, mask.sha256),
                boxes,
                span);
    }
}
