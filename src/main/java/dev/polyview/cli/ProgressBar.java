package dev.polyview.cli;

import java.util.Locale;
import java.util.function.DoubleConsumer;

/**
 * Shows a step's progress on standard error: a bar on a terminal, or dots otherwise. Closing it prints the elapsed
 * time.
 */
public final class ProgressBar implements DoubleConsumer, AutoCloseable {
    private static final int BAR_WIDTH = 20;

    private final String title;
    private final boolean isTerminal;
    private final long startNanos = System.nanoTime();
    private int filledCount;

    @SuppressWarnings("SystemConsoleNull") // In JDK 25, the console is null without a terminal.
    public ProgressBar(String title) {
        this.title = "%-52s".formatted(title);
        isTerminal = System.console() != null;
        System.err.print(this.title);
        accept(0);
    }

    @Override
    public void accept(double fraction) {
        int filled = Math.clamp((long) (fraction * BAR_WIDTH), filledCount, BAR_WIDTH);
        System.err.print(
                isTerminal
                        ? "\r" + title + "[" + "#".repeat(filled) + " ".repeat(BAR_WIDTH - filled) + "]"
                        : ".".repeat(filled - filledCount));
        System.err.flush();
        filledCount = filled;
    }

    @Override
    public void close() {
        System.err.printf(Locale.ROOT, " %4.1f s%n", (System.nanoTime() - startNanos) / 1e9);
    }
}
