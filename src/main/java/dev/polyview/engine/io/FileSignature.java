package dev.polyview.engine.io;

import dev.polyview.engine.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * File formats that are identified by their leading bytes (magic numbers). An error message names the detected format
 * if it differs from the file's extension.
 */
public enum FileSignature {
    NPY("a NumPy array", "\\x93NUMPY"),
    ZIP("a zip archive (as .npz and .xlsx files are)", "PK\\x03\\x04"),
    GZIP("a gzip archive", "\\x1f\\x8b"),
    VIDEO("a video", "\\x00...ftyp|RIFF....AVI |YUV4MPEG2|\\x1a\\x45\\xdf\\xa3"),
    MATLAB("a MATLAB file", "MATLAB \\d\\.\\d MAT-file"),
    TEXT("text", "(\\xef\\xbb\\xbf)?[\\p{Print}\\s]+$");

    private static final int PREFIX_BYTES = 32;

    private final String description;
    private final Pattern pattern;

    FileSignature(String description, String regex) {
        this.description = description;
        this.pattern = Pattern.compile(regex, Pattern.DOTALL);
    }

    /**
     * Rejects {@code file} if it is empty or has the signature of another format. A file that matches no signature is
     * accepted here, and validated by its reader.
     */
    public void rejectMismatch(Path file) throws IOException {
        String prefix;
        try (InputStream in = Files.newInputStream(file)) {
            prefix = new String(in.readNBytes(PREFIX_BYTES), StandardCharsets.ISO_8859_1);
        }
        if (prefix.isEmpty()) {
            throw new BadInputException("the file is empty");
        }
        Optional<FileSignature> detected = Arrays.stream(values())
                .filter(signature -> signature.pattern.matcher(prefix).lookingAt())
                .findFirst();
        if (detected.isPresent() && detected.get() != this) {
            throw new BadInputException(
                    "the file is %s, not %s as its extension indicates", detected.get().description, description);
        }
    }
}
