package dev.polyview.engine.pose;

import java.util.List;
import java.util.stream.Stream;

/** The landmarks that Polyview uses. Left and right are the person's own, and each left one precedes its counterpart. */
public enum Landmark {
    NOSE(0),
    LEFT_EAR(7),
    RIGHT_EAR(8),
    LEFT_SHOULDER(11),
    RIGHT_SHOULDER(12),
    LEFT_ELBOW(13),
    RIGHT_ELBOW(14),
    LEFT_WRIST(15),
    RIGHT_WRIST(16),
    LEFT_INDEX_FINGER(19),
    RIGHT_INDEX_FINGER(20),
    LEFT_HIP(23),
    RIGHT_HIP(24),
    LEFT_KNEE(25),
    RIGHT_KNEE(26),
    LEFT_ANKLE(27),
    RIGHT_ANKLE(28),
    LEFT_TOE(31),
    RIGHT_TOE(32);

    public static final List<Landmark> ALL = List.of(values());

    /** A line of the drawn skeleton. */
    public record Bone(Landmark start, Landmark end) {}

    public static final List<Bone> BONES = Stream.concat(
                    Stream.of(new Bone(LEFT_SHOULDER, RIGHT_SHOULDER), new Bone(LEFT_HIP, RIGHT_HIP)),
                    Stream.of(
                                    new Bone(NOSE, LEFT_EAR),
                                    new Bone(LEFT_SHOULDER, LEFT_ELBOW),
                                    new Bone(LEFT_ELBOW, LEFT_WRIST),
                                    new Bone(LEFT_WRIST, LEFT_INDEX_FINGER),
                                    new Bone(LEFT_SHOULDER, LEFT_HIP),
                                    new Bone(LEFT_HIP, LEFT_KNEE),
                                    new Bone(LEFT_KNEE, LEFT_ANKLE),
                                    new Bone(LEFT_ANKLE, LEFT_TOE))
                            .flatMap(bone -> Stream.of(bone, new Bone(bone.start.mirror(), bone.end.mirror()))))
            .toList();

    /** The index among BlazePose's 33 landmarks. */
    final int modelIndex;

    Landmark(int modelIndex) {
        this.modelIndex = modelIndex;
    }

    /** Returns the same landmark on the other side of the body. */
    public Landmark mirror() {
        return this == NOSE ? NOSE : ALL.get(index() % 2 == 1 ? index() + 1 : index() - 1);
    }

    /** Returns the position in {@link #ALL}, which is also the order in stored features. */
    @SuppressWarnings("EnumOrdinal")
    public int index() {
        return ordinal();
    }
}
