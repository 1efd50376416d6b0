package dev.polyview.engine.io.annotation;

import static java.util.Objects.requireNonNullElse;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.MessageText;
import dev.polyview.engine.io.table.RawTable;
import dev.polyview.engine.io.table.TableReader;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Rect;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * The person's bounding box in each frame of a video, read from a table. The table has either one row per frame, or a
 * column with the zero-based frame index of each row.
 */
public final class BoundingBoxTrack {
    private static final int LEFT = 0;
    private static final int TOP = 1;
    private static final int WIDTH = 2;
    private static final int HEIGHT = 3;
    private static final int RIGHT = 4;
    private static final int BOTTOM = 5;
    private static final int FRAME = 6;

    /** The accepted names of each column, in the order of the index constants above. */
    private static final List<List<String>> COLUMN_NAMES = List.of(
            List.of("x", "left", "x1", "xmin"),
            List.of("y", "top", "y1", "ymin"),
            List.of("w", "width"),
            List.of("h", "height"),
            List.of("right", "x2", "xmax"),
            List.of("bottom", "y2", "ymax"),
            List.of("frame", "frameindex", "framenumber"));

    private final TreeMap<Long, Rect> boxesByFrameIndex = new TreeMap<>();

    /**
     * Reads the table. Coordinates are in pixels, or are normalised to the frame size if no box has a width or height
     * above 1. Boxes are clipped to the frame, and rows with an empty box or a non-finite value are skipped.
     */
    public BoundingBoxTrack(MediaFile file, FrameSize videoSize) {
        try {
            readBoxes(TableReader.readRaw(file), videoSize);
        } catch (BadInputException exception) {
            throw exception.withLocation("boxes " + MessageText.quote(file.name()));
        }
    }

    /**
     * Returns the box in normalised coordinates. A frame without a box gets the linear interpolation of the nearest
     * boxes before and after it, or the nearest box if there is only one of those.
     */
    public Rect interpolateBox(long frameIndex) {
        Map.Entry<Long, Rect> before =
                requireNonNullElse(boxesByFrameIndex.floorEntry(frameIndex), boxesByFrameIndex.firstEntry());
        Map.Entry<Long, Rect> after = requireNonNullElse(boxesByFrameIndex.ceilingEntry(frameIndex), before);
        long frameGap = after.getKey() - before.getKey();
        return before.getValue()
                .interpolate(
                        after.getValue(),
                        frameGap == 0 ? 0 : (double) (frameIndex - before.getKey()) / (double) frameGap);
    }

    private void readBoxes(RawTable table, FrameSize videoSize) {
        int[] columns = findColumnIndices(table);
        boolean hasSize = columns[WIDTH] >= 0 && columns[HEIGHT] >= 0;
        int[] boxColumns = {
            columns[LEFT], columns[TOP], columns[hasSize ? WIDTH : RIGHT], columns[hasSize ? HEIGHT : BOTTOM]
        };
        if (Arrays.stream(boxColumns).anyMatch(column -> column < 0)) {
            throw new BadInputException("the columns must be x, y, width and height, or left, top, right and bottom");
        }
        for (int row = 0; row < table.values().numRows; row++) {
            int rowIndex = row;
            double[] values = Arrays.stream(boxColumns)
                    .mapToDouble(column -> table.values().get(rowIndex, column))
                    .toArray();
            Rect box = new Rect(
                    values[0],
                    values[1],
                    hasSize ? values[0] + values[2] : values[2],
                    hasSize ? values[1] + values[3] : values[3]);
            double frameIndex = columns[FRAME] < 0 ? row : table.values().get(row, columns[FRAME]);
            if (box.width() > 0 && box.height() > 0 && Double.isFinite(box.area() + frameIndex)) {
                boxesByFrameIndex.put((long) frameIndex, box);
            }
        }
        if (boxesByFrameIndex.values().stream().anyMatch(box -> box.width() > 1 || box.height() > 1)) {
            boxesByFrameIndex.replaceAll((_, box) -> box.scale(1.0 / videoSize.width(), 1.0 / videoSize.height()));
        }
        Rect frameBounds = new Rect(0, 0, 1, 1);
        boxesByFrameIndex.replaceAll((_, box) -> box.intersect(frameBounds));
        boxesByFrameIndex.values().removeIf(box -> box.area() == 0);
        if (boxesByFrameIndex.isEmpty()) {
            throw new BadInputException("no row contains a box that intersects the video frame of size %s", videoSize);
        }
    }

    /**
     * Returns the table's column index for each entry of {@link #COLUMN_NAMES}, or -1 if the column is absent. Four
     * columns without a header are x, y, width and height.
     */
    private static int[] findColumnIndices(RawTable table) {
        if (table.columnNames().isEmpty()) {
            return table.values().numCols == 4
                    ? new int[] {0, 1, 2, 3, -1, -1, -1}
                    : new int[] {-1, -1, -1, -1, -1, -1, -1};
        }
        List<String> normalizedNames = table.columnNames().stream()
                .map(name -> name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", ""))
                .toList();
        return COLUMN_NAMES.stream()
                .mapToInt(aliases -> aliases.stream()
                        .mapToInt(normalizedNames::indexOf)
                        .max()
                        .orElseThrow())
                .toArray();
    }
}
