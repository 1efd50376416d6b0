package dev.polyview.testsupport;

import dev.polyview.demo.Action;
import dev.polyview.demo.SceneActor;
import dev.polyview.demo.SyntheticScene;
import dev.polyview.demo.SyntheticSequence;
import dev.polyview.engine.io.video.FrameSize;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Short videos of full frames, which need pose tracking. Each is rendered once, and the shared server extracts its
 * features once for all datasets.
 */
public final class FullFrameFixture {
    public static final FrameSize SIZE = new FrameSize(240, 180);
    public static final int FRAME_COUNT = 25;
    public static final List<Action> ACTIONS = List.of(Action.WAVE, Action.SQUAT);
    public static final List<Integer> TRAINING_ACTORS = List.of(1, 2, 3);
    public static final int TEST_ACTOR = 9;

    private static final Map<String, Path> VIDEOS_BY_NAME = new ConcurrentHashMap<>();

    private FullFrameFixture() {}

    /** Returns the scene of the view {@code front}. */
    public static SyntheticScene createFrontScene(int actor, Action action) {
        return new SyntheticScene(SIZE).withSubject(createActor(actor, action));
    }

    public static Path getFrontVideo(int actor, Action action) {
        return getVideo("front-" + actor + "-" + action, () -> createFrontScene(actor, action));
    }

    /** Returns the video of a second camera, in which the actor is off centre. */
    public static Path getOffsetVideo(int actor, Action action) {
        return getVideo(
                "offset-" + actor + "-" + action,
                () -> new SyntheticScene(SIZE)
                        .withSubject(createActor(actor, action).translate(0.6, -0.3)));
    }

    /** Returns a video without a person. {@code roomNumber}, from 1 to 9, selects the position of a pillar. */
    public static Path getEmptyVideo(int roomNumber) {
        return getVideo("empty-" + roomNumber, () -> new SyntheticScene(SIZE).withPillar(0.3 * (roomNumber - 5), 0.3));
    }

    /** Creates a dataset of the training actors with the view {@code front}, and returns its name. */
    public static String createDataset(ApiTestClient api) {
        String dataset = api.createDataset();
        uploadSequences(api, dataset, TRAINING_ACTORS);
        return dataset;
    }

    /** Uploads the view {@code front} of each action by each of {@code actors}. */
    public static void uploadSequences(ApiTestClient api, String dataset, List<Integer> actors) {
        for (int actor : actors) {
            for (Action action : ACTIONS) {
                uploadSequence(api, dataset, actor, action.label(), Map.of("front", getFrontVideo(actor, action)));
            }
        }
    }

    /** Uploads a sequence with the name {@code actor-{actor}-{label}}. */
    public static void uploadSequence(
            ApiTestClient api, String dataset, int actor, String label, Map<String, Path> filesByView) {
        api.upload(dataset, "actor-" + actor + "-" + label, "actor-" + actor, label, filesByView);
    }

    private static SceneActor createActor(int actor, Action action) {
        return SceneActor.createPerforming(new SyntheticSequence(actor, action, 1));
    }

    private static Path getVideo(String name, Supplier<SyntheticScene> scene) {
        return VIDEOS_BY_NAME.computeIfAbsent(
                name, _ -> scene.get().renderVideo(FRAME_COUNT, TestFiles.createFile(name + ".mp4", new byte[0])));
    }
}
