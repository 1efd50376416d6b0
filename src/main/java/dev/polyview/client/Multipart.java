package dev.polyview.client;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.MediaFile;
import java.io.FileNotFoundException;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A multipart/form-data body, which the JDK's HTTP client cannot create.
 *
 * @param files by part name; a path may end in a selector, as in {@code take.mat#joints}
 */
public record Multipart(Map<String, String> fields, Map<String, Path> files) {
    private static final String BOUNDARY = UUID.randomUUID().toString();

    static String contentType() {
        return "multipart/form-data; boundary=" + BOUNDARY;
    }

    static BodyPublisher openFile(Path file) {
        try {
            // The HTTP client would detect these only while sending, and report them as a connection failure.
            if (Files.isDirectory(file) || !Files.isReadable(file)) {
                throw new FileNotFoundException();
            }
            return BodyPublishers.ofFile(file);
        } catch (FileNotFoundException _) {
            throw new BadInputException("%s is not a readable file.", file);
        }
    }

    BodyPublisher toBodyPublisher() {
        List<BodyPublisher> publishers = new ArrayList<>();
        fields.forEach(
                (name, value) -> publishers.add(createPart("name=" + quote(name), BodyPublishers.ofString(value))));
        files.forEach((name, reference) -> {
            String fileName = String.valueOf(reference.getFileName());
            Path file = Files.exists(reference) ? reference : Path.of(MediaFile.parseFileName(reference.toString()));
            publishers.add(createPart("name=" + quote(name) + "; filename=" + quote(fileName), openFile(file)));
        });
        publishers.add(BodyPublishers.ofString("--" + BOUNDARY + "--\r\n"));
        return BodyPublishers.concat(publishers.toArray(BodyPublisher[]::new));
    }

    private static BodyPublisher createPart(String disposition, BodyPublisher content) {
        String head = "--" + BOUNDARY + "\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n";
        return BodyPublishers.concat(BodyPublishers.ofString(head), content, BodyPublishers.ofString("\r\n"));
    }

    /** Escapes a header parameter as browsers do. */
    private static String quote(String text) {
        return '"' + text.replace("\"", "%22").replace("\r", "%0D").replace("\n", "%0A") + '"';
    }
}
