package dev.polyview.service.imports;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of a sequence that frame labels cut from a recording, such as {@code take1-000240}. */
record SpanName(String recording, long firstFrame) {
    private static final Pattern FORMAT = Pattern.compile("(.+)-(\\d{6,9})");

    static Optional<SpanName> parse(String sequenceName) {
        Matcher matcher = FORMAT.matcher(sequenceName);
        return matcher.matches()
                ? Optional.of(new SpanName(matcher.group(1), Long.parseLong(matcher.group(2))))
                : Optional.empty();
    }

    String format() {
        return String.format(Locale.ROOT, "%s-%06d", recording, firstFrame);
    }
}
