package dev.polyview.testsupport;

import dev.polyview.demo.Action;
import dev.polyview.demo.CameraPosition;
import dev.polyview.demo.Framing;
import dev.polyview.demo.SyntheticSequence;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Renders tight crops, which skip pose tracking, with the paths {actor}/{label}_{take}_{view}.mp4. */
public final class VideoDatasetFixture {
    public static final String PATTERN = "{actor}/{label}_{take}_{view}.mp4";
    public static final List<CameraPosition> CAMERAS = List.of(CameraPosition.FRONT, CameraPosition.SIDE);

    private VideoDatasetFixture() {}

    public static Path renderDataset(Path directory) throws IOException {
        for (int actor = 1; actor <= 3; actor++) {
            Path actorDirectory = Files.createDirectories(directory.resolve("actor-" + actor));
            for (Action action : List.of(Action.WAVE, Action.CLAP, Action.SQUAT)) {
                for (CameraPosition camera : CAMERAS) {
                    new SyntheticSequence(actor, action, 1)
                            .renderVideo(
                                    camera,
                                    Framing.TIGHT_CROP,
                                    actorDirectory.resolve(action.label() + "_1_" + camera.viewName() + ".mp4"));
                }
            }
        }
        return directory;
    }

    /** Renders an actor who is not in the dataset. */
    public static Path renderWave(CameraPosition camera, Path file) {
        new SyntheticSequence(9, Action.WAVE, 1).renderVideo(camera, Framing.TIGHT_CROP, file);
        return file;
    }
}
