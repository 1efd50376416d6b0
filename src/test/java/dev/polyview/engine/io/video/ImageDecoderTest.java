package dev.polyview.engine.io.video;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.bytedeco.ffmpeg.global.avcodec.AV_CODEC_ID_PNG;
import static org.bytedeco.ffmpeg.global.avutil.av_dict_count;

import dev.polyview.testsupport.VideoFixtures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageDecoderTest {
    /** The signature and the header chunk. */
    private static final int PNG_PREFIX_BYTES = 33;

    @ParameterizedTest
    @CsvSource({"tEXt, 1", "zTXt, 0", "iCCP, 0"})
    void skipsOnlyCompressedPngMetadata(String chunkType, int expectedEntryCount) throws IOException {
        try (ImageDecoder decoder = new ImageDecoder(VideoReader.MAX_PIXELS)) {
            assertThat(decoder.decodeImage(AV_CODEC_ID_PNG, encodePngWithChunk(chunkType)))
                    .isTrue();

            assertThat(decoder.frame().width()).isEqualTo(32);
            assertThat(av_dict_count(decoder.frame().metadata())
                            + decoder.frame().nb_side_data())
                    .isEqualTo(expectedEntryCount);
        }
    }

    private static byte[] encodePngWithChunk(String type) throws IOException {
        ByteArrayOutputStream chunk = new ByteArrayOutputStream();
        chunk.writeBytes((type + "name\0\0").getBytes(US_ASCII));
        try (DeflaterOutputStream deflater = new DeflaterOutputStream(chunk)) {
            deflater.write("value".repeat(1000).getBytes(US_ASCII));
        }
        CRC32 checksum = new CRC32();
        checksum.update(chunk.toByteArray());
        byte[] png = VideoFixtures.encodeImage((_, _, _) -> 128, new FrameSize(32, 24), 0, /* isDepth= */ false);
        return ByteBuffer.allocate(png.length + chunk.size() + 2 * Integer.BYTES)
                .put(png, 0, PNG_PREFIX_BYTES)
                .putInt(chunk.size() - type.length())
                .put(chunk.toByteArray())
                .putInt((int) checksum.getValue())
                .put(png, PNG_PREFIX_BYTES, png.length - PNG_PREFIX_BYTES)
                .array();
    }
}
