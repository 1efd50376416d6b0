package dev.polyview.demo;

/** The colours of an actor's body and clothing. */
record BodyColors(RgbColor skin, RgbColor hair, RgbColor shirt, RgbColor trousers, boolean longSleeves) {
    static final RgbColor SHOES = RgbColor.of(0x2a2624);
    static final RgbColor EYES = RgbColor.of(0x201814);
    static final RgbColor LIPS = RgbColor.of(0x8c403c);

    private static final int[] SKIN_PALETTE = {0xeec2a0, 0x9a6540, 0xd9a273, 0x6f472e};
    private static final int[] HAIR_PALETTE = {0x1e1a18, 0x4a2e1a, 0x7c5a2c};
    private static final int[] SHIRT_PALETTE = {0xd23c34, 0x2f6fd0, 0xf0c030, 0x2f9058, 0x1c8c9c, 0x7a449e, 0x3a3d44};
    private static final int[] TROUSER_PALETTE = {0x2e4470, 0x34343a, 0x6a5236, 0x48628c, 0x424e32};

    /** The palette lengths are pairwise coprime, so a combination repeats only every 420 actors. */
    static BodyColors of(int actorNumber) {
        return new BodyColors(
                selectColor(SKIN_PALETTE, actorNumber),
                selectColor(HAIR_PALETTE, actorNumber),
                selectColor(SHIRT_PALETTE, actorNumber),
                selectColor(TROUSER_PALETTE, actorNumber),
                actorNumber % 3 == 0);
    }

    RgbColor forearm() {
        return longSleeves ? shirt : skin;
    }

    private static RgbColor selectColor(int[] palette, int actorNumber) {
        return RgbColor.of(palette[Math.floorMod(actorNumber - 1, palette.length)]);
    }
}
