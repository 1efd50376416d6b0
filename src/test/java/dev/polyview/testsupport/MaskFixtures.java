package dev.polyview.testsupport;

import dev.polyview.engine.io.annotation.MaskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.Array;
import us.hebi.matlab.mat.types.Matrix;

/** Writes the masks of a synthetic person in each supported format, at the frame size of {@link VideoFixtures}. */
public final class MaskFixtures {
    public static final int WIDTH = 96;
    public static final int HEIGHT = 128;

    private MaskFixtures() {}

    /**
     * Returns the ground truth mask: a body that moves right, and an arm that also moves down, by 1 pixel per frame.
     */
    public static boolean isPerson(int x, int y, int frameIndex) {
        int bodyX = x - frameIndex;
        return (bodyX >= 8 && bodyX < 24 && y >= 20 && y < 110)
                || (bodyX >= 8 && bodyX < 40 && y >= 30 + frameIndex && y < 40 + frameIndex);
    }

    public static MaskFile writeVideo(Path file, String codec, int scale, double frameRate) throws IOException {
        VideoFixtures.IntensityFunction intensity = (x, y, seconds) ->
                isPerson((int) (x * WIDTH), (int) (y * HEIGHT), (int) Math.round(seconds * frameRate)) ? 255 : 0;
        return toMaskFile(VideoFixtures.writeVideo(file, codec, intensity, recorder -> {
            recorder.setImageWidth(scale * WIDTH);
            recorder.setImageHeight(scale * HEIGHT);
            recorder.setFrameRate(frameRate);
        }));
    }

    /** Writes the masks as a NumPy array whose {@code dtype} is u1, b1 or f4. */
    public static MaskFile writeNpy(
            Path file, String dtype, int foregroundValue, boolean timeFirst, boolean fortranOrder, int frameCount)
            throws IOException {
        int[] shape = timeFirst ? new int[] {frameCount, HEIGHT, WIDTH} : new int[] {HEIGHT, WIDTH, frameCount};
        int valueCount = frameCount * HEIGHT * WIDTH;
        ByteBuffer data =
                ByteBuffer.allocate(valueCount * (dtype.equals("f4") ? 4 : 1)).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < valueCount; i++) {
            int index0 = fortranOrder ? i % shape[0] : i / shape[2] / shape[1];
            int index1 = i / shape[fortranOrder ? 0 : 2] % shape[1];
            int index2 = fortranOrder ? i / shape[0] / shape[1] : i % shape[2];
            int value = (timeFirst ? isPerson(index2, index1, index0) : isPerson(index1, index0, index2))
                    ? foregroundValue
                    : 0;
            if (dtype.equals("f4")) {
                data.putFloat(value);
            } else {
                data.put((byte) value);
            }
        }
        String shapeText = "(%d, %d, %d)".formatted(shape[0], shape[1], shape[2]);
        return toMaskFile(
                Files.write(file, NpyFiles.encode(1, "'<" + dtype + "'", fortranOrder, shapeText, data.array())));
    }

    public static Matrix createMatrix(int frameCount) {
        Matrix matrix = Mat5.newLogical(new int[] {HEIGHT, WIDTH, frameCount});
        for (int i = 0; i < matrix.getNumElements(); i++) {
            matrix.setBoolean(i, isPerson(i / HEIGHT % WIDTH, i % HEIGHT, i / HEIGHT / WIDTH));
        }
        return matrix;
    }

    public static MaskFile writeMat(Path file, String variableName, Array array) throws IOException {
        Files.deleteIfExists(file);
        Mat5.writeToFile(Mat5.newMatFile().addArray(variableName, array), file.toFile());
        return toMaskFile(file);
    }

    public static MaskFile toMaskFile(Path file) {
        return MaskFile.of(file, file.getFileName().toString(), "clip.mkv");
    }
}
