package dev.polyview.demo;

/**
 * The 3D animation of one sequence, which is the same for all cameras. Proportions and colours depend only on the
 * actor; the actor's motion style varies slightly between sequences.
 */
record ActorAnimation(BodyProportions proportions, BodyColors colors, MotionStyle style, KeyframeAnimation keyframes) {
    static final int FRAME_RATE = 25;

    static ActorAnimation of(SyntheticSequence sequence) {
        SeededRandom actorRandom = new SeededRandom(sequence.actorName());
        BodyProportions proportions = BodyProportions.createRandom(actorRandom);
        MotionStyle style =
                MotionStyle.createRandom(actorRandom).withRandomVariation(new SeededRandom(sequence.sequenceName()));
        return new ActorAnimation(
                proportions, BodyColors.of(sequence.actor()), style, KeyframeAnimation.of(sequence.action()));
    }

    int frameCount() {
        return (int) Math.round(keyframes.durationSeconds() / style.tempo() * FRAME_RATE);
    }

    /** Returns the actor's body in world coordinates at {@code frameIndex}. */
    BodyGeometry computeBody(int frameIndex) {
        double progress = frameIndex / (frameCount() - 1.0);
        return BodyModel.computeBody(
                proportions,
                colors,
                style,
                keyframes.computePose(progress, style),
                keyframes.computeJumpHeight(progress));
    }
}
