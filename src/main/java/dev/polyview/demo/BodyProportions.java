package dev.polyview.demo;

/** The proportions of an actor, as factors relative to an average body that is 1.72 m tall. */
record BodyProportions(double scale, double girth, double armLength, double legLength) {
    static BodyProportions createRandom(SeededRandom random) {
        return new BodyProportions(
                random.nextUniform(0.97, 0.08),
                random.nextUniform(1.1, 0.26),
                random.nextUniform(1, 0.05),
                random.nextUniform(1, 0.06));
    }
}
