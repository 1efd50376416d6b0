package dev.polyview.engine.descriptor;

import static dev.polyview.engine.descriptor.LiveVideoExtractor.DELAY_SECONDS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.polyview.demo.Action;
import dev.polyview.demo.SceneActor;
import dev.polyview.demo.SyntheticScene;
import dev.polyview.engine.BadInputException;
import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.LiveVideoExtractor.Frame;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.testsupport.FullFrameFixture;
import dev.polyview.testsupport.SceneImages;
import dev.polyview.testsupport.VideoFixtures;
import dev.polyview.testsupport.VideoFixtures.IntensityFunction;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.ejml.dense.row.NormOps_FDRM;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LiveVideoExtractorTest {
    private static final int FRAME_COUNT = 30;
    private static final FrameSize CROP_SIZE = new FrameSize(60, 80);
    private static final IntensityFunction TEXTURE = VideoFixtures.createMovingTexture(0.2, 0);
    private static final List<byte[]> WAVE_IMAGES = renderImages(Action.WAVE);

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {1, FRAME_COUNT})
    void tightCropEqualsFile(int frameCount) throws IOException {
        List<byte[]> images = IntStream.range(0, frameCount)
                .mapToObj(index -> encodeTexture(CROP_SIZE, index / 25.0))
                .toList();
        List<Frame> frames = streamImages(frameCount, index -> index / 25.0, images::get);

        assertThat(toMatrix(frames).data).isEqualTo(extractArchive(images, "png").data);
        assertThat(frames).extracting(Frame::person).containsOnly(PersonPresence.NOT_SEARCHED);
    }

    @Test
    void trackedFeaturesAreDeterministicAndCloseToFile() throws IOException {
        List<Frame> frames = streamImages(FRAME_COUNT, index -> index / 25.0, WAVE_IMAGES::get);
        FMatrixRMaj expected = extractArchive(WAVE_IMAGES, "jpg");
        FMatrixRMaj otherAction = extractArchive(renderImages(Action.SQUAT), "jpg");

        assertThat(frames).extracting(Frame::person).containsOnly(PersonPresence.FOUND);
        assertThat(toMatrix(streamImages(FRAME_COUNT, index -> index / 25.0, WAVE_IMAGES::get)).data)
                .isEqualTo(toMatrix(frames).data);
        for (VideoTerm term : VideoTerm.ALL) {
            assertThat(computeDistance(expected, toMatrix(frames), term))
                    .as("%s", term)
                    .isLessThan(0.5f * computeDistance(expected, otherAction, term));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {60, 160})
    void emitsRetainedFramesExactlyAfterDelay(int width) {
        List<Double> emittedSeconds = new ArrayList<>();
        byte[] image = encodeTexture(new FrameSize(width, 80), 0);
        try (LiveVideoExtractor extractor = new LiveVideoExtractor(frame -> emittedSeconds.add(frame.seconds()))) {
            for (int index = 0; index < 40; index++) {
                double seconds = index / 60.0;
                extractor.addImage(seconds, image);

                assertThat(emittedSeconds)
                        .isEqualTo(IntStream.range(0, 20)
                                .mapToObj(retainedIndex -> retainedIndex / 30.0)
                                .filter(retainedSeconds -> retainedSeconds <= seconds - DELAY_SECONDS)
                                .toList());
            }
            extractor.finish();
        }
        assertThat(emittedSeconds).hasSize(20).isSorted();
    }

    @ParameterizedTest
    @ValueSource(doubles = {-1000, 1.8e9})
    void followsPersonThroughSparseTimestampsAndPause(double originSeconds) {
        double[] offsets = {0, 0.2, 0.37, 0.61, 0.8, 3600, 3600.04, 3600.2};
        List<Frame> frames = streamImages(
                offsets.length, index -> originSeconds + offsets[index], index -> WAVE_IMAGES.get(4 * index));

        assertThat(frames.stream().mapToDouble(Frame::seconds).toArray())
                .containsExactly(Arrays.stream(offsets)
                        .map(offset -> originSeconds + offset)
                        .toArray());
        assertThat(frames).extracting(Frame::person).containsOnly(PersonPresence.FOUND);
        assertThat(NormOps_FDRM.normF(toMatrix(frames))).isFinite();
    }

    @Test
    void sizeChangeStartsNewScene() {
        byte[] portrait = SceneImages.encodeJpeg(
                new SyntheticScene(new FrameSize(180, 240)).withSubject(SceneActor.createStanding(2)), 0);
        byte[] emptyRoom = SceneImages.encodeJpeg(new SyntheticScene(new FrameSize(64, 48)), 0);
        List<byte[]> images = List.of(WAVE_IMAGES.get(0), WAVE_IMAGES.get(1), portrait, portrait, emptyRoom);
        List<Frame> frames = streamImages(images.size(), index -> index / 25.0, images::get);

        assertThat(frames)
                .extracting(frame -> frame.person() == PersonPresence.FOUND)
                .containsExactly(true, true, true, true, false);
        assertThat(frames).allSatisfy(frame -> assertThat(frame.features()).hasSize(VideoTerm.STORED_FEATURE_COUNT));
        assertThat(frames.get(2).features())
                .isEqualTo(streamImages(2, index -> (index + 2) / 25.0, _ -> portrait)
                        .getFirst()
                        .features());
    }

    @ParameterizedTest
    @ValueSource(strings = {"jpg", "png"})
    void acceptsPortraitFullHd(String format) {
        byte[] image = SceneImages.encodeImage(new BufferedImage(1200, 1920, BufferedImage.TYPE_BYTE_GRAY), format);

        assertThat(streamImages(1, _ -> 0, _ -> image))
                .extracting(Frame::person)
                .containsExactly(PersonPresence.NOT_FOUND);
    }

    static Stream<Arguments> listInvalidImages() {
        byte[] png = encodeTexture(CROP_SIZE, 0);
        byte[] jpeg = WAVE_IMAGES.getFirst();
        BufferedImage large = new BufferedImage(2000, 1300, BufferedImage.TYPE_BYTE_GRAY);
        return Stream.of(
                Arguments.of(new byte[0], "the image is empty"),
                Arguments.of("x,y,z".getBytes(UTF_8), "neither JPEG nor PNG"),
                Arguments.of(VideoFixtures.encodeImage(TEXTURE, CROP_SIZE, 0, true), "neither JPEG nor PNG"),
                Arguments.of(Arrays.copyOf(png, png.length / 2), "truncated or corrupt"),
                Arguments.of(Arrays.copyOf(jpeg, jpeg.length / 2), "truncated or corrupt"),
                Arguments.of(Arrays.copyOf(jpeg, 4), "truncated or corrupt"),
                Arguments.of(SceneImages.encodeImage(large, "png"), "maximum of 2,500,000 pixels"),
                Arguments.of(SceneImages.encodeImage(large, "jpg"), "maximum of 2,500,000 pixels"));
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource("listInvalidImages")
    void rejectsInvalidImage(byte[] image, String expectedMessage) {
        assertThatThrownBy(() -> streamImages(2, index -> index, index -> index == 0 ? WAVE_IMAGES.getFirst() : image))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void rejectsImageAfterClose() {
        LiveVideoExtractor extractor = new LiveVideoExtractor(_ -> {});
        extractor.close();
        extractor.close();

        assertThatThrownBy(() -> extractor.addImage(0, WAVE_IMAGES.getFirst()))
                .isInstanceOf(IllegalStateException.class);
    }

    private static List<Frame> streamImages(int imageCount, IntToDoubleFunction seconds, IntFunction<byte[]> images) {
        List<Frame> frames = new ArrayList<>();
        try (LiveVideoExtractor extractor = new LiveVideoExtractor(frames::add)) {
            for (int index = 0; index < imageCount; index++) {
                extractor.addImage(seconds.applyAsDouble(index), images.apply(index));
            }
            extractor.finish();
        }
        return frames;
    }

    private FMatrixRMaj extractArchive(List<byte[]> images, String extension) throws IOException {
        Path file = Files.createTempFile(directory, "images", ".zip");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (int index = 0; index < images.size(); index++) {
                zip.putNextEntry(new ZipEntry(index + "." + extension));
                zip.write(images.get(index));
            }
        }
        return FeatureExtractor.extract(
                        VideoFixtures.toMediaFile(file),
                        PersonAnnotations.NONE,
                        TaskContext.of(new ParallelExecutor(1)))
                .decodeFrames(0, images.size())
                .offsets();
    }

    private static List<byte[]> renderImages(Action action) {
        SyntheticScene scene = FullFrameFixture.createFrontScene(1, action);
        return IntStream.range(0, FRAME_COUNT)
                .mapToObj(index -> SceneImages.encodeJpeg(scene, index))
                .toList();
    }

    private static byte[] encodeTexture(FrameSize size, double seconds) {
        return VideoFixtures.encodeImage(TEXTURE, size, seconds, /* isDepth= */ false);
    }

    private static FMatrixRMaj toMatrix(List<Frame> frames) {
        return new FMatrixRMaj(frames.stream().map(Frame::features).toArray(float[][]::new));
    }

    private static float computeDistance(FMatrixRMaj first, FMatrixRMaj second, VideoTerm term) {
        return NormOps_FDRM.normF(
                CommonOps_FDRM.subtract(computeDescriptors(first, term), computeDescriptors(second, term), null));
    }

    private static FMatrixRMaj computeDescriptors(FMatrixRMaj features, VideoTerm term) {
        return VideoTerm.computeDescriptors(List.of(term), FeatureMatrix.ofValues(features), 25)
                .offsets();
    }
}
