package dev.polyview.service.recordings;

import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.annotation.MaskFile;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.service.storage.BlobStore;
import dev.polyview.service.storage.TempFiles;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** References to a view's files in the blob store. */
public record StoredViewFiles(
        String view,
        FileReference file,
        @Nullable FileReference mask,
        @Nullable FileReference boxes,
        TimeRange span) {
    public static StoredViewFiles of(UploadedView upload, Function<Path, String> computeHash) {
        Function<MediaFile, FileReference> toReference =
                file -> new FileReference(file.toReference(), computeHash.apply(file.path()));
        PersonAnnotations annotations = upload.annotations();
        return new StoredViewFiles(
                upload.view(),
                toReference.apply(upload.file()),
                annotations.mask() == null
                        ? null
                        : toReference.apply(annotations.mask().file()),
                annotations.boxes() == null ? null : toReference.apply(annotations.boxes()),
                upload.range());
    }

    /** Copies the files to temporary files. A deleted blob gives an empty file. */
    public UploadedView download(BlobStore blobs, TempFiles tempFiles) {
        Function<FileReference, Path> copy = reference -> tempFiles.write(out -> blobs.copyTo(reference.sha256(), out));
        PersonAnnotations annotations = new PersonAnnotations(
                mask == null ? null : MaskFile.of(copy.apply(mask), mask.fileName(), file.fileName()),
                boxes == null ? null : MediaFile.of(copy.apply(boxes), boxes.fileName()));
        return UploadedView.of(view, MediaFile.of(copy.apply(file), file.fileName()), annotations, span);
    }

    /** Returns the key that identifies this extractor's features of these files. Its text is stored in the database. */
    public FeatureStore.FeatureKey getFeatureKey(String extractorKey) {
        Path unusedPath = Path.of("");
        return new FeatureStore.FeatureKey(
                file.sha256(),
                extractorKey + " " + MediaFile.of(unusedPath, file.fileName()).toReadOptionsKey()
                        + (mask == null
                                ? ""
                                : " mask " + mask.sha256()
                                        + MaskFile.of(unusedPath, mask.fileName(), file.fileName())
                                                .selectionKey())
                        + (boxes == null
                                ? ""
                                : " boxes " + boxes.sha256()
                                        + MediaFile.of(unusedPath, boxes.fileName())
                                                .toReadOptionsKey()));
    }

    public StoredViewFiles withoutMask() {
        return new StoredViewFiles(view, file, null, boxes, span);
    }
}
