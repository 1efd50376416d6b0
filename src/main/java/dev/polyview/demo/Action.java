package dev.polyview.demo;

import java.util.Locale;

/** The action classes of the synthetic dataset. */
public enum Action {
    WAVE,
    CLAP,
    SQUAT,
    KICK,
    BOW,
    JUMPING_JACK;

    /** Returns the class label, such as {@code jumping-jack}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns the label, which the command line accepts and lists in its help. */
    @Override
    public String toString() {
        return label();
    }
}
