package dev.polyview.demo;

import dev.polyview.engine.io.video.VideoWriter;
import java.nio.file.Path;

/**
 * One execution of an action by a synthetic actor. The three components determine all of its random parameters.
 *
 * @param actor the 1-based actor number
 * @param repetition the 1-based number among the sequences with the same actor and action
 */
public record SyntheticSequence(int actor, Action action, int repetition) {
    public String actorName() {
        return "actor-" + actor;
    }

    public String sequenceName() {
        return actorName() + "-" + action.label() + "-" + repetition;
    }

    /** Writes the view from {@code camera} as an MP4 file. The videos of all cameras are frame-synchronised. */
    public void renderVideo(CameraPosition camera, Framing framing, Path file) {
        ActorAnimation animation = ActorAnimation.of(this);
        CameraRenderer renderer = new CameraRenderer(camera.createCamera(framing), camera.createBackgroundRenderer());
        SeededRandom noiseRandom = new SeededRandom(getClipFileName(camera));
        try (VideoWriter video = new VideoWriter(
                file,
                framing.size().width(),
                framing.size().height(),
                ActorAnimation.FRAME_RATE,
                VideoWriter.Profile.RGB_HIGH_BITRATE)) {
            for (int frameIndex = 0; frameIndex < animation.frameCount(); frameIndex++) {
                video.write(
                        renderer.renderFrame(animation.computeBody(frameIndex).capsules(), noiseRandom));
            }
        }
    }

    String getClipFileName(CameraPosition camera) {
        return sequenceName() + "-" + camera.viewName() + ".mp4";
    }
}
