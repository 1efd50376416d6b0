package dev.polyview.engine.descriptor;

import static dev.polyview.engine.descriptor.MotionGrid.CROP_SIZE;

import dev.polyview.engine.io.video.FrameConverter;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.io.video.VideoReader;
import dev.polyview.engine.pose.ColorImage;
import dev.polyview.engine.tracking.SceneCutDetector;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Extracts the {@link MotionGrid} of a video that is already cropped to the person. Released models depend on every bit of it. */
final class CroppedVideoExtractor {
    private static final double MIN_CUT_INCREASE = 1;

    private final MotionGrid grid = new MotionGrid();
    private final SceneCutDetector cutDetector = new SceneCutDetector(MIN_CUT_INCREASE);
    private final ObjDoubleConsumer<float[]> sink;
    private final float[] levels = new float[CROP_SIZE.pixelCount()];
    private byte @Nullable [] previousCrop;
    private double previousSeconds;
    private boolean hasEmittedRow;

    /** {@code sink} receives each frame's features, in an array that is reused, and its time in seconds. */
    CroppedVideoExtractor(ObjDoubleConsumer<float[]> sink) {
        this.sink = sink;
    }

    static FrameFeatures extract(VideoReader video, Runnable onFrame) {
        VideoFeatureBuffer buffer = new VideoFeatureBuffer();
        CroppedVideoExtractor extractor = new CroppedVideoExtractor(buffer::addRow);
        while (video.readNextFrame()) {
            onFrame.run();
            extractor.addFrame(video.converter(), video.seconds());
        }
        extractor.finish();
        return buffer.buildFeatures(video.hasTimestamps(), (int) video.frameIndex() + 1);
    }

    /** The first frame has no predecessor, so its row is emitted with the flow of the second frame. */
    void addFrame(FrameConverter image, double seconds) {
        byte[] crop = resizeToCrop(image.toGrayPlane(image.displaySize()), image.displaySize());
        for (int pixel = 0; pixel < levels.length; pixel++) {
            levels[pixel] = crop[pixel] & 0xff;
        }
        grid.addCrop(levels);
        if (previousCrop != null) {
            // Flow across a scene cut would be spurious, so the previous flow is retained.
            if (!cutDetector.detectCut(computeMeanDifference(previousCrop, crop))) {
                grid.updateFlow(seconds - previousSeconds);
            }
            emitFirstRow();
        }
        grid.updateEdges();
        if (previousCrop != null) {
            sink.accept(grid.features, seconds);
        }
        previousSeconds = seconds;
        previousCrop = crop;
    }

    /** Emits the row of a video that has only one frame. */
    void finish() {
        emitFirstRow();
    }

    private void emitFirstRow() {
        if (!hasEmittedRow) {
            hasEmittedRow = true;
            sink.accept(grid.features, previousSeconds);
        }
    }

    private static double computeMeanDifference(byte[] first, byte[] second) {
        int sum = 0;
        for (int pixel = 0; pixel < first.length; pixel++) {
            sum += Math.abs((first[pixel] & 0xff) - (second[pixel] & 0xff));
        }
        return (double) sum / first.length;
    }

    /** Each output pixel is the mean of a grid of bilinear samples, which prevents aliasing when scaling down. */
    private static byte[] resizeToCrop(byte[] gray, FrameSize size) {
        if (size.equals(CROP_SIZE)) {
            return gray;
        }
        int samplesPerAxis = Math.max(
                Math.ceilDiv(size.height(), CROP_SIZE.height()), Math.ceilDiv(size.width(), CROP_SIZE.width()));
        float[] sampleXs = computeSamplePositions(CROP_SIZE.width() * samplesPerAxis, size.width());
        float[] sampleYs = computeSamplePositions(CROP_SIZE.height() * samplesPerAxis, size.height());
        float[] sums = new float[CROP_SIZE.pixelCount()];
        for (int y = 0; y < sampleYs.length; y++) {
            for (int x = 0, outputIndex = y / samplesPerAxis * CROP_SIZE.width(); x < sampleXs.length; outputIndex++) {
                for (int end = x + samplesPerAxis; x < end; x++) {
                    sums[outputIndex] += ColorImage.interpolateBilinear(gray, size.width(), sampleXs[x], sampleYs[y]);
                }
            }
        }
        byte[] crop = new byte[sums.length];
        for (int pixel = 0; pixel < crop.length; pixel++) {
            crop[pixel] = (byte) (sums[pixel] / (samplesPerAxis * samplesPerAxis) + 0.5f);
        }
        return crop;
    }

    private static float[] computeSamplePositions(int count, int axisLength) {
        float[] positions = new float[count];
        for (int index = 0; index < count; index++) {
            positions[index] = (float) Math.clamp((index + 0.5) * axisLength / count - 0.5, 0, axisLength - 1);
        }
        return positions;
    }
}
