package dev.polyview.engine.descriptor;

import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.tracking.PixelBox;
import java.util.Arrays;

/** A scalar, double-precision reference implementation of {@link RadialDescriptor}, without optimisations. */
final class ReferenceRadialDescriptor {
    private ReferenceRadialDescriptor() {}

    interface Image {
        double getPixel(int x, int y);

        default double interpolateBilinear(double x, double y) {
            int left = (int) Math.floor(x);
            int top = (int) Math.floor(y);
            double fractionX = x - left;
            double fractionY = y - top;
            return (1 - fractionY) * ((1 - fractionX) * getPixel(left, top) + fractionX * getPixel(left + 1, top))
                    + fractionY * ((1 - fractionX) * getPixel(left, top + 1) + fractionX * getPixel(left + 1, top + 1));
        }

        default double computeGradientX(int x, int y) {
            return (getPixel(x + 1, y) - getPixel(x - 1, y)) / 2;
        }

        default double computeGradientY(int x, int y) {
            return (getPixel(x, y + 1) - getPixel(x, y - 1)) / 2;
        }
    }

    static Image wrapImage(byte[] pixels, FrameSize size) {
        return (x, y) ->
                pixels[Math.clamp(y, 0, size.height() - 1) * size.width() + Math.clamp(x, 0, size.width() - 1)] & 0xff;
    }

    /** Returns the horizontal flow and the vertical flow, in that order. */
    static Image[] estimateFlow(Image previous, Image current) {
        Image[] flow =
                refineFlow(previous, current, refineFlow(previous, current, new Image[] {(_, _) -> 0, (_, _) -> 0}));
        return new Image[] {applyMedianFilter(flow[0]), applyMedianFilter(flow[1])};
    }

    private static Image[] refineFlow(Image previous, Image current, Image[] flow) {
        Image mean = (x, y) -> (previous.getPixel(x, y) + current.getPixel(x, y)) / 2;
        Image residual = (x, y) -> current.getPixel(x, y)
                - previous.interpolateBilinear(x - flow[0].getPixel(x, y), y - flow[1].getPixel(x, y));
        return new Image[] {
            (x, y) -> flow[0].getPixel(x, y) + solveWindow(mean, residual, x, y)[0],
            (x, y) -> flow[1].getPixel(x, y) + solveWindow(mean, residual, x, y)[1]
        };
    }

    private static double[] solveWindow(Image image, Image residual, int centerX, int centerY) {
        double xx = 25, yy = 25, xy = 0, xt = 0, yt = 0;
        for (int y = centerY - 1; y <= centerY + 1; y++) {
            for (int x = centerX - 1; x <= centerX + 1; x++) {
                double gx = image.computeGradientX(x, y),
                        gy = image.computeGradientY(x, y),
                        gt = residual.getPixel(x, y);
                xx += gx * gx / 9;
                xy += gx * gy / 9;
                yy += gy * gy / 9;
                xt += gx * gt / 9;
                yt += gy * gt / 9;
            }
        }
        double determinant = xx * yy - xy * xy;
        return new double[] {(xy * yt - yy * xt) / determinant, (xy * xt - xx * yt) / determinant};
    }

    static Image applyMedianFilter(Image plane) {
        return (x, y) -> {
            double[] window = new double[25];
            Arrays.setAll(window, i -> plane.getPixel(x + i % 5 - 2, y + i / 5 - 2));
            Arrays.sort(window);
            return window[12];
        };
    }

    /**
     * Returns the 216 features of a frame. {@code channels} are the silhouette, the horizontal flow and the vertical
     * flow.
     */
    static double[] computeFeatures(PixelBox box, Image... channels) {
        int width = box.size().width();
        int height = box.size().height();
        double scale = 120.0 / Math.max(width, height);
        int scaledWidth = (int) Math.max(1, Math.round(width * scale));
        int scaledHeight = (int) Math.max(1, Math.round(height * scale));
        double[] sums = new double[216];
        for (int channel = 0; channel < 3; channel++) {
            Image channelImage = channels[channel];
            double[] crop = new double[width * height];
            Arrays.setAll(crop, i -> channelImage.getPixel(box.left() + i % width, box.top() + i / width));
            Image cropped = (x, y) -> crop[Math.clamp(y, 0, height - 1) * width + Math.clamp(x, 0, width - 1)];
            for (int y = 0; y < scaledHeight; y++) {
                for (int x = 0; x < scaledWidth; x++) {
                    sums[72 * channel + computeBinIndex(x + (120 - scaledWidth) / 2, y + 120 - scaledHeight)] +=
                            cropped.interpolateBilinear(
                                    (x + 0.5) * width / scaledWidth - 0.5, (y + 0.5) * height / scaledHeight - 0.5);
                }
            }
        }
        normalizeRange(sums, 0, 72);
        normalizeRange(sums, 72, 216);
        return sums;
    }

    private static int computeBinIndex(int x, int y) {
        double degrees = Math.toDegrees(Math.atan2((y < 60 ? 30 : 90) - (y + 0.5), x + 0.5 - (x < 60 ? 30 : 90)));
        return (y < 60 ? 0 : 36) + (x < 60 ? 0 : 18) + (int) ((degrees + 360) % 360 / 20);
    }

    private static void normalizeRange(double[] values, int startIndex, int endIndex) {
        double norm = Math.sqrt(Arrays.stream(values, startIndex, endIndex)
                .map(value -> value * value)
                .sum());
        for (int i = startIndex; norm > 0 && i < endIndex; i++) {
            values[i] /= norm;
        }
    }
}
