package dev.polyview.engine.descriptor;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.ViewKind;
import dev.polyview.engine.io.table.FrameTimestamps;
import dev.polyview.engine.io.table.Table;
import dev.polyview.engine.io.table.TableReader;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.engine.tracking.PersonTracker;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;

/** Computes the {@link FrameFeatures} of a video or table file. */
public final class FeatureExtractor {
    /**
     * The version of the extraction algorithms. Increment it with any change to the extracted values, which the models
     * of earlier versions must tolerate. Version 1 located the person in full frames by background subtraction.
     */
    public static final int VERSION = 2;

    /** Increment this when a reader gives another result for some file, so that an import does not reuse stored features. */
    private static final int READER_VERSION = 2;

    /**
     * The stored key of the features from {@link #extract}. The key, the file's hash and the file's read options
     * together identify a recording's features.
     */
    public static final String DEFAULT_KEY = "frames/" + VERSION + "." + READER_VERSION;

    /** The stored key of the features from {@link #extractRadial}. */
    public static final String RADIAL_KEY = "radial/" + VERSION;

    private FeatureExtractor() {}

    /** Returns the values of a table, or the {@link VideoTerm}s of a video. */
    public static FrameFeatures extract(MediaFile file, PersonAnnotations annotations, TaskContext context) {
        if (ViewKindDetector.detectKind(file) == ViewKind.VIDEO) {
            try (VideoReader video = VideoReader.open(file)) {
                Runnable onFrame = createProgressReporter(video, context);
                return PersonTracker.isTightCrop(video.displaySize(), annotations)
                        ? CroppedVideoExtractor.extract(video, onFrame)
                        : TrackedVideoExtractor.extract(video, annotations, context, onFrame);
            }
        }
        if (!annotations.equals(PersonAnnotations.NONE)) {
            throw new BadInputException("a mask or bounding boxes require a video, but the file is a table");
        }
        return extract(TableReader.read(file));
    }

    /** Returns the {@link RadialDescriptor} features of a video, without the learned {@link MotionContext}. */
    public static FrameFeatures extractRadial(MediaFile file, PersonAnnotations annotations, TaskContext context) {
        if (ViewKindDetector.detectKind(file) != ViewKind.VIDEO) {
            throw new BadInputException("expected video, but got a table");
        }
        try (VideoReader video = VideoReader.open(file)) {
            return RadialDescriptor.extract(video, annotations, context, createProgressReporter(video, context));
        }
    }

    /** Returns a callback that reports the fraction of {@code video} that was read since its previous call. */
    private static Runnable createProgressReporter(VideoReader video, TaskContext context) {
        double[] reportedFraction = {0};
        return () -> {
            double fraction = Math.max(reportedFraction[0], video.fractionRead());
            context.reportProgress(fraction - reportedFraction[0]);
            reportedFraction[0] = fraction;
        };
    }

    /**
     * Returns the values of a table with missing (NaN) cells imputed by linear interpolation in time. Missing cells at
     * either end of a column get the nearest value. A column without any value gets a NaN origin.
     */
    public static FrameFeatures extract(Table table) {
        DMatrixRMaj values = table.values();
        FeatureMatrix features =
                new FeatureMatrix(new FMatrixRMaj(values.numRows, values.numCols), new DMatrixRMaj(1, values.numCols));
        int missingCellCount = 0;
        for (int column = 0; column < values.numCols; column++) {
            missingCellCount += imputeColumn(table, column, features);
        }
        return FrameFeatures.ofTable(table, features, missingCellCount);
    }

    /** Writes one column to {@code target}, with its first value as origin. Returns the number of missing cells. */
    private static int imputeColumn(Table table, int column, FeatureMatrix target) {
        FMatrixRMaj offsets = target.offsets();
        FrameTimestamps timestamps = table.timestamps();
        double origin = Double.NaN;
        int presentCount = 0;
        int previousRow = -1;
        for (int row = 0; row < offsets.numRows; row++) {
            double value = table.values().unsafe_get(row, column);
            if (Double.isNaN(value)) {
                continue;
            }
            origin = presentCount++ == 0 ? value : origin;
            float offset = (float) (value - origin);
            offsets.unsafe_set(row, column, offset);
            for (int missingRow = previousRow + 1; previousRow >= 0 && missingRow < row; missingRow++) {
                double interval = timestamps.getTimestamp(row) - timestamps.getTimestamp(previousRow);
                float fraction = interval > 0
                        ? (float) ((timestamps.getTimestamp(missingRow) - timestamps.getTimestamp(previousRow))
                                / interval)
                        : 0;
                float previousOffset = offsets.unsafe_get(previousRow, column);
                offsets.unsafe_set(missingRow, column, previousOffset + fraction * (offset - previousOffset));
            }
            previousRow = row;
        }
        for (int missingRow = previousRow + 1; previousRow >= 0 && missingRow < offsets.numRows; missingRow++) {
            offsets.unsafe_set(missingRow, column, offsets.unsafe_get(previousRow, column));
        }
        target.origin().set(column, origin);
        return offsets.numRows - presentCount;
    }
}
