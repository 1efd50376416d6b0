package dev.polyview;

import dev.polyview.testsupport.Prerequisites;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;

/** The zip file that the package phase writes. */
final class ReleaseArchive {
    private ReleaseArchive() {}

    static Path findFile() throws IOException {
        try (DirectoryStream<Path> archives = Files.newDirectoryStream(Path.of("target"), "polyview-*.zip")) {
            Iterator<Path> found = archives.iterator();
            Prerequisites.require(found.hasNext(), "the release archive, which -Dquick leaves out");
            return found.next();
        }
    }
}
