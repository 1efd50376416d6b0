package dev.polyview.engine.tracking;

import dev.polyview.engine.io.video.Rect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the camera's shake, pan and zoom between two frames by robust coarse-to-fine image alignment (Baker and
 * Matthews, 2004) on the background. A brightness offset is fitted too, so that changes of exposure are not motion.
 */
final class CameraMotionEstimator {
    /** Each level contributes the pixel with the strongest gradient in each cell of a grid this many cells wide. */
    private static final int GRID_SIDE_CELLS = 32;

    private static final int MAX_ITERATIONS = 16;
    private static final double CONVERGENCE_PIXELS = 0.03;

    /** The scale of the Cauchy loss is the median residual plus this, in grey levels. */
    private static final float MIN_LOSS_SCALE = 0.5f;

    /** A squared gradient that each pixel adds to the normal equations, so that a blank background gives no motion. */
    private static final double DAMPING = 0.01;

    /** The camera has moved only if the alignment reduces the loss below this fraction of the unaligned one. */
    private static final double MAX_LOSS_RATIO = 0.95;

    /** Larger residuals, in grey levels, are moving objects, and count as this value in the loss. */
    private static final float MAX_RESIDUAL = 8;

    /** The subject decides only where the background is blank, at least in one direction. */
    private static final double FOREGROUND_WEIGHT = 0.002;

    private static final int MIN_SAMPLE_COUNT = 12;
    private static final double MAX_SCALE_RATIO = 1.2;

    /** A pixel of the previous frame, in the coordinates of its level. */
    private record Sample(int x, int y, float level, float gradientX, float gradientY, boolean isForeground) {}

    /** {@code meanDifference} is the mean absolute difference in grey levels that remains after the transform. */
    record Alignment(CameraTransform transform, double meanDifference) {}

    private CameraMotionEstimator() {}

    /** Returns the transform from the previous frame's coordinates to the current's. {@code foreground} is the subject's box. */
    static Alignment align(ImagePyramid previous, ImagePyramid current, @Nullable Rect foreground) {
        CameraTransform transform = CameraTransform.IDENTITY;
        List<Sample> samples = List.of();
        for (int index = previous.levels().size() - 1; index >= 0; index--) {
            samples = selectSamples(previous.levels().get(index), foreground);
            ImagePyramid.Level level = current.levels().get(index);
            // A coarse level can be misled by moving objects, which a fixed camera must not inherit.
            transform = refine(
                    samples,
                    level,
                    computeLoss(samples, level, transform) < computeLoss(samples, level, CameraTransform.IDENTITY)
                            ? transform
                            : CameraTransform.IDENTITY);
        }
        ImagePyramid.Level finest = current.levels().getFirst();
        boolean hasMoved = transform.scale() < MAX_SCALE_RATIO
                && transform.scale() > 1 / MAX_SCALE_RATIO
                && computeLoss(samples, finest, transform)
                        < MAX_LOSS_RATIO * computeLoss(samples, finest, CameraTransform.IDENTITY);
        CameraTransform result = hasMoved ? transform : CameraTransform.IDENTITY;
        double differenceSum = 0;
        for (float residual : computeCenteredResiduals(samples, finest, result)) {
            differenceSum += Float.isNaN(residual) ? 0 : Math.abs(residual);
        }
        return new Alignment(result, differenceSum / Math.max(1, samples.size()));
    }

    private static List<Sample> selectSamples(ImagePyramid.Level level, @Nullable Rect foreground) {
        int width = level.size.width();
        int height = level.size.height();
        int cellSide = Math.max(1, Math.max(width, height) / GRID_SIDE_CELLS);
        Rect subject = foreground == null
                ? null
                : foreground
                        .scale(1 / level.pixelSize, 1 / level.pixelSize)
                        .expand(1 + cellSide / 2.0, 1 + cellSide / 2.0);
        float[] pixels = level.pixels;
        List<Sample> samples = new ArrayList<>();
        for (int top = 1; top + cellSide < height; top += cellSide) {
            for (int left = 1; left + cellSide < width; left += cellSide) {
                int pixel = findStrongestGradient(pixels, width, top * width + left, cellSide);
                samples.add(new Sample(
                        pixel % width,
                        pixel / width,
                        pixels[pixel],
                        (pixels[pixel + 1] - pixels[pixel - 1]) / 2,
                        (pixels[pixel + width] - pixels[pixel - width]) / 2,
                        subject != null && subject.contains(left + cellSide / 2, top + cellSide / 2)));
            }
        }
        return samples;
    }

    private static int findStrongestGradient(float[] pixels, int width, int firstPixel, int cellSide) {
        int strongestPixel = firstPixel;
        float maxGradient = 0;
        for (int rowOffset = firstPixel; rowOffset < firstPixel + cellSide * width; rowOffset += width) {
            for (int pixel = rowOffset; pixel < rowOffset + cellSide; pixel++) {
                float gradient = Math.abs(pixels[pixel + 1] - pixels[pixel - 1])
                        + Math.abs(pixels[pixel + width] - pixels[pixel - width]);
                if (gradient > maxGradient) {
                    maxGradient = gradient;
                    strongestPixel = pixel;
                }
            }
        }
        return strongestPixel;
    }

    /** Gauss-Newton steps with iteratively reweighted least squares. */
    private static CameraTransform refine(List<Sample> samples, ImagePyramid.Level level, CameraTransform initial) {
        CameraTransform transform = initial;
        double centerX = level.size.width() / 2.0;
        double centerY = level.size.height() / 2.0;
        double radius = Math.max(centerX, centerY);
        for (int iteration = 0; iteration < MAX_ITERATIONS && samples.size() >= MIN_SAMPLE_COUNT; iteration++) {
            float[] residuals = computeCenteredResiduals(samples, level, transform);
            double lossScale = MIN_LOSS_SCALE + computeMedian(residuals, Math::abs);
            // The unknowns are the shifts and the zoom's displacement at the radius, in pixels, and the brightness.
            DMatrixRMaj normal = CommonOps_DDRM.identity(4);
            CommonOps_DDRM.scale(DAMPING * samples.size(), normal);
            DMatrixRMaj gradient = new DMatrixRMaj(4, 1);
            double[] jacobian = {0, 0, 0, 1};
            for (int index = 0; index < residuals.length; index++) {
                if (Float.isNaN(residuals[index])) {
                    continue;
                }
                Sample sample = samples.get(index);
                jacobian[0] = sample.gradientX;
                jacobian[1] = sample.gradientY;
                jacobian[2] =
                        (sample.gradientX * (sample.x + 0.5 - centerX) + sample.gradientY * (sample.y + 0.5 - centerY))
                                / radius;
                double weight = (sample.isForeground ? FOREGROUND_WEIGHT : 1)
                        / (1 + residuals[index] * residuals[index] / (lossScale * lossScale));
                for (int row = 0; row < 4; row++) {
                    gradient.data[row] -= weight * jacobian[row] * residuals[index];
                    for (int column = 0; column < 4; column++) {
                        normal.data[4 * row + column] += weight * jacobian[row] * jacobian[column];
                    }
                }
            }
            DMatrixRMaj step = new DMatrixRMaj(4, 1);
            CommonOps_DDRM.solveSPD(normal, gradient, step);
            double zoom = step.get(2) / radius;
            transform = new CameraTransform(
                            1 + zoom,
                            level.pixelSize * (step.get(0) - zoom * centerX),
                            level.pixelSize * (step.get(1) - zoom * centerY))
                    .andThen(transform);
            if (Math.abs(step.get(0)) + Math.abs(step.get(1)) + Math.abs(step.get(2)) < CONVERGENCE_PIXELS) {
                break;
            }
        }
        return transform;
    }

    private static double computeLoss(List<Sample> samples, ImagePyramid.Level level, CameraTransform transform) {
        float[] residuals = computeCenteredResiduals(samples, level, transform);
        double sum = 0;
        double visibleWeight = 0;
        double totalWeight = 0;
        for (int index = 0; index < residuals.length; index++) {
            double weight = samples.get(index).isForeground ? FOREGROUND_WEIGHT : 1;
            totalWeight += weight;
            if (!Float.isNaN(residuals[index])) {
                sum += weight * Math.min(MAX_RESIDUAL, Math.abs(residuals[index]));
                visibleWeight += weight;
            }
        }
        return 2 * visibleWeight > totalWeight ? sum / visibleWeight : MAX_RESIDUAL;
    }

    /** Returns each sample's change of grey level minus the median change, or NaN if the sample leaves the frame. */
    private static float[] computeCenteredResiduals(
            List<Sample> samples, ImagePyramid.Level level, CameraTransform transform) {
        CameraTransform scaled = level.toLevelCoordinates(transform);
        float scale = (float) scaled.scale();
        float shiftX = (float) scaled.shiftX();
        float shiftY = (float) scaled.shiftY();
        float[] residuals = new float[samples.size()];
        for (int index = 0; index < residuals.length; index++) {
            Sample sample = samples.get(index);
            residuals[index] = level.sample(scale * sample.x + shiftX, scale * sample.y + shiftY) - sample.level;
        }
        float median = (float) computeMedian(residuals, residual -> residual);
        for (int index = 0; index < residuals.length; index++) {
            residuals[index] -= median;
        }
        return residuals;
    }

    /** Estimates the median from at most about 64 of the residuals that are not NaN. Returns 0 if there are none. */
    private static double computeMedian(float[] residuals, DoubleUnaryOperator mapping) {
        int stride = residuals.length / 64 + 1;
        double[] values = new double[residuals.length / stride + 1];
        int count = 0;
        for (int index = 0; index < residuals.length; index += stride) {
            if (!Float.isNaN(residuals[index])) {
                values[count++] = mapping.applyAsDouble(residuals[index]);
            }
        }
        Arrays.sort(values, 0, count);
        return values[count / 2];
    }
}
