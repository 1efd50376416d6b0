package dev.polyview.engine.io.annotation;

import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.array.ArrayFile;
import java.nio.file.Path;
import org.apache.commons.io.FilenameUtils;

/**
 * A reference to the person masks of a video: either a video or image sequence that separates the person from the
 * background, or a three-dimensional array. Mask frames are matched to video frames by index.
 *
 * @param videoName the video's file name without directory or extension, which selects the array if the file contains
 *     several and {@code file} names none
 */
public record MaskFile(MediaFile file, String videoName) {
    /** Creates a mask file from references in the syntax of {@link MediaFile#of}. */
    public static MaskFile of(Path file, String reference, String videoReference) {
        return new MaskFile(
                MediaFile.of(file, reference), FilenameUtils.getBaseName(MediaFile.parseFileName(videoReference)));
    }

    /**
     * Returns a key that, together with the file's content, identifies the masks that are read. The key is stored in
     * the database with extracted features, so its format must not change.
     */
    public String selectionKey() {
        return file.toReadOptionsKey()
                + (file.entryName() == null && ArrayFile.isSupported(file) ? " for " + videoName : "");
    }
}
