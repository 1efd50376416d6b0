package dev.polyview.engine.io.annotation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.testsupport.TableFixtures;
import org.junit.jupiter.api.Test;

class BoundingBoxTrackTest {
    @Test
    void skipsRowWithoutFrameIndex() {
        byte[] table = "frame,x,y,w,h\n0,10,10,20,40\n1,10,10,20,40\n,50,50,20,40\n".getBytes(UTF_8);

        BoundingBoxTrack boxes = TableFixtures.withTempFile(
                table, path -> new BoundingBoxTrack(MediaFile.of(path, "boxes.csv"), new FrameSize(100, 100)));

        assertThat(boxes.interpolateBox(0).left()).isEqualTo(0.1);
    }
}
