package dev.polyview.engine.io;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An input file with its read options, which select an entry and a time axis within the file.
 *
 * @param path the local, possibly temporary, location of the content
 * @param name the user's file name, whose extension determines the format
 * @param entryName the array or worksheet to read, or null to select it automatically
 * @param timeAxis "first", "last" or a 1-based axis number, or null to detect the axis
 */
public record MediaFile(
        Path path,
        String name,
        @Nullable String entryName,
        @Nullable String timeAxis) {
    private static final Pattern REFERENCE = Pattern.compile(
            "(?is)(?<name>.*\\.(?:mat|npy|npz|xlsx))(?:#(?!time=)(?<entry>[^#]+))?(?:#time=(?<time>[^#]+))?");

    /**
     * Parses a file reference of the form {@code name[#entryName][#time=axis]}, such as {@code
     * walk.mat#joints#time=last}. The options are recognised only after .mat, .npy, .npz and .xlsx.
     */
    public static MediaFile of(Path path, String reference) {
        Matcher matcher = REFERENCE.matcher(reference);
        return matcher.matches()
                ? new MediaFile(path, matcher.group("name"), matcher.group("entry"), matcher.group("time"))
                : new MediaFile(path, reference, null, null);
    }

    /** Returns the file name in {@code reference}, without its read options. */
    public static String parseFileName(String reference) {
        return of(Path.of(""), reference).name;
    }

    /** Returns the file name followed by the read options, in the form that {@link #of} parses. */
    public String toReference() {
        return name + formatOptions();
    }

    /**
     * Returns the extension followed by the read options, such as {@code mat#joints#time=last}. Together with the
     * file's content, this determines the data that is read. The value is part of the database key of extracted
     * features, so its format must not change.
     */
    public String toReadOptionsKey() {
        return getExtension() + formatOptions();
    }

    public boolean hasExtension(String... extensions) {
        return List.of(extensions).contains(getExtension());
    }

    /** Returns the extension of {@code name} in lower case and without the dot, or "" if it has none. */
    public static String parseExtension(String name) {
        return name.substring(name.lastIndexOf('.') < 0 ? name.length() : name.lastIndexOf('.') + 1)
                .toLowerCase(Locale.ROOT);
    }

    private String getExtension() {
        return parseExtension(name);
    }

    private String formatOptions() {
        return (entryName == null ? "" : "#" + entryName) + (timeAxis == null ? "" : "#time=" + timeAxis);
    }
}
