package dev.polyview.engine.io;

/** Formats user-supplied text for error messages, which must remain short and on one line. */
public final class MessageText {
    private static final int MAX_LENGTH = 40;

    private MessageText() {}

    /** Truncates {@code text}, replaces its control characters with spaces, and encloses it in single quotes. */
    public static String quote(String text) {
        String truncated = text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text;
        return "'" + truncated.replaceAll("\\p{Cntrl}", " ") + "'";
    }
}
