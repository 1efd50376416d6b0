package dev.polyview.engine.descriptor;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.FrameArchive;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.io.array.ArrayFile;
import dev.polyview.engine.io.array.AxisDetector;
import dev.polyview.engine.io.table.TableReader;

/** Decides whether a file is a video or a table. */
public final class ViewKindDetector {
    private ViewKindDetector() {}

    /**
     * Detects the kind from the extension and, for arrays and zip archives, from the content. Video formats have too
     * many extensions to list, so any file that is not recognised as a table is treated as video and left to FFmpeg.
     */
    public static ViewKind detectKind(MediaFile file) {
        if (file.path().toFile().length() == 0) {
            throw new BadInputException("the file is empty");
        }
        if (ArrayFile.isSupported(file)) {
            return ArrayFile.withOpenFile(file, arrays -> AxisDetector.isVideo(arrays.selectArray(file)))
                    ? ViewKind.VIDEO
                    : ViewKind.TABLE;
        }
        if (file.hasExtension("zip")) {
            try (FrameArchive archive = FrameArchive.open(file.path())) {
                return archive.containsImages() ? ViewKind.VIDEO : ViewKind.TABLE;
            }
        }
        return TableReader.isSupported(file.name()) ? ViewKind.TABLE : ViewKind.VIDEO;
    }
}
