package dev.polyview.service.playback;

import dev.polyview.engine.io.video.FrameSize;
import dev.polyview.engine.pose.Landmark;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Locale;

@Schema(
        description =
                "The tracked person in each frame. Coordinates are fractions of the frame's width and height, from the top left")
record Preview(
        @Schema(example = "1280") int width,
        @Schema(example = "720") int height,
        List<PreviewFrame> frames,
        @Schema(description = "Names such as left-wrist") List<String> landmarkNames,

        @Schema(description = "The lines of the skeleton, as pairs of landmark indices")
        List<List<Integer>> bones) {
    static Preview of(FrameSize size, List<PreviewFrame> frames) {
        return new Preview(
                size.width(),
                size.height(),
                frames,
                Landmark.ALL.stream()
                        .map(landmark ->
                                landmark.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                        .toList(),
                Landmark.BONES.stream()
                        .map(bone -> List.of(bone.start().index(), bone.end().index()))
                        .toList());
    }
}
