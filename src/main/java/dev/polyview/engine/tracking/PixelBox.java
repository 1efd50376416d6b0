package dev.polyview.engine.tracking;

import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.Rect;
import java.util.Optional;

/** An axis-aligned bounding box in integer pixel coordinates. */
public record PixelBox(int left, int top, FrameSize size) {
    /**
     * Returns the bounding box of the main foreground region of a row-major mask, or empty if there is no foreground.
     * On each axis, the box is the run of non-zero entries around the peak of the mask's projection histogram, which
     * excludes blobs that are separated from the peak by an empty row or column.
     */
    public static Optional<PixelBox> fromMask(boolean[] mask, FrameSize frameSize) {
        int[] rowCounts = new int[frameSize.height()];
        int[] columnCounts = new int[frameSize.width()];
        for (int y = 0; y < rowCounts.length; y++) {
            for (int x = 0; x < columnCounts.length; x++) {
                if (mask[y * columnCounts.length + x]) {
                    rowCounts[y]++;
                    columnCounts[x]++;
                }
            }
        }
        IndexRange xRange = IndexRange.findRunAroundPeak(columnCounts);
        IndexRange yRange = IndexRange.findRunAroundPeak(rowCounts);
        return rowCounts[yRange.start] == 0
                ? Optional.empty()
                : Optional.of(new PixelBox(xRange.start, yRange.start, new FrameSize(xRange.length, yRange.length)));
    }

    /** Returns the pixels of the frame that {@code rect} touches, and at least one. */
    public static PixelBox enclose(Rect rect, FrameSize frameSize) {
        int left = Math.clamp((long) rect.left(), 0, frameSize.width() - 1);
        int top = Math.clamp((long) rect.top(), 0, frameSize.height() - 1);
        return new PixelBox(
                left,
                top,
                new FrameSize(
                        Math.clamp((long) Math.ceil(rect.right()) - left, 1, frameSize.width() - left),
                        Math.clamp((long) Math.ceil(rect.bottom()) - top, 1, frameSize.height() - top)));
    }

    Rect toRect() {
        return Rect.of(size).translate(left, top);
    }

    private record IndexRange(int start, int length) {
        static IndexRange findRunAroundPeak(int[] histogram) {
            int start = 0;
            for (int i = 1; i < histogram.length; i++) {
                start = histogram[i] > histogram[start] ? i : start;
            }
            int end = start + 1;
            while (start > 0 && histogram[start - 1] > 0) {
                start--;
            }
            while (end < histogram.length && histogram[end] > 0) {
                end++;
            }
            return new IndexRange(start, end - start);
        }
    }
}
