package dev.polyview.engine.io.video;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.polyview.engine.BadInputException;
import dev.polyview.testsupport.TestFiles;
import dev.polyview.testsupport.VideoFixtures;
import dev.polyview.testsupport.VideoFixtures.IntensityFunction;
import java.awt.image.BufferedImage;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.bytedeco.ffmpeg.global.avutil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VideoPipeReaderTest {
    private static final IntensityFunction TEXTURE = VideoFixtures.createMovingTexture(0.2, 0.1);

    @ParameterizedTest
    @CsvSource({
        "mjpeg, mjpeg, false",
        "image2pipe, png, false",
        "nut, mjpeg, true",
        "matroska, libopenh264, true",
        "mpegts, libopenh264, true"
    })
    void returnsEachFrameAsJpeg(String format, String codec, boolean hasTimestamps) throws IOException {
        Path file = VideoFixtures.writeVideo(TestFiles.createDirectory().resolve("video"), codec, TEXTURE, recorder -> {
            recorder.setFormat(format);
            recorder.setFrameRate(10);
            if (codec.equals("png")) {
                recorder.setPixelFormat(avutil.AV_PIX_FMT_RGB24);
            }
        });
        BufferedInputStream input = toStream(Files.readAllBytes(file));

        assertThat(VideoPipeReader.isVideo(input)).isTrue();
        try (VideoPipeReader reader = new VideoPipeReader(input)) {
            assertThat(reader.hasTimestamps()).isEqualTo(hasTimestamps);
            for (int index = 0; index < VideoFixtures.FRAME_COUNT; index++) {
                BufferedImage image = ImageIO.read(new ByteArrayInputStream(reader.readNextImage()));
                assertThat((double) (image.getRGB(40, 70) & 0xff))
                        .isCloseTo(TEXTURE.evaluate(40.5 / 96, 70.5 / 128, index / 10.0), within(10.0));
                if (hasTimestamps) {
                    assertThat(reader.seconds()).isCloseTo(index / 10.0, within(1e-3));
                }
            }
            assertThat(reader.readNextImage()).isNull();
        }
    }

    @Test
    void rejectsTextAndCorruptVideo() throws IOException {
        assertThat(VideoPipeReader.isVideo(toStream("Gx,Gy,Gz\n1,2,3\n".getBytes(UTF_8))))
                .isFalse();
        assertThatThrownBy(() -> new VideoPipeReader(toStream("RIFF and nothing else".getBytes(UTF_8))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("not a video");
    }

    private static BufferedInputStream toStream(byte[] bytes) {
        return new BufferedInputStream(new ByteArrayInputStream(bytes));
    }
}
