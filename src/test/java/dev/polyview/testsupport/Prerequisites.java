package dev.polyview.testsupport;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Checks for programs and data. If one is missing, the calling test is skipped, or fails if CI is set. */
public final class Prerequisites {
    private Prerequisites() {}

    public static void require(boolean present, String description) {
        if (!present) {
            assertThat(System.getenv("CI")).as("needs " + description).isNull();
            System.out.println("Skipped a test that needs " + description);
            Assumptions.abort("needs " + description);
        }
    }

    /** Returns the first of these programs that is on the PATH, or in Debian's PostgreSQL directories. */
    public static Path findProgram(String... names) {
        Optional<Path> found = Stream.concat(
                        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1)),
                        Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
                                .flatMap(Stream::of)
                                .map(version -> version + "/bin"))
                .flatMap(directory -> Stream.of(names).map(name -> Path.of(directory, name)))
                .filter(Files::isExecutable)
                .findFirst();
        require(found.isPresent(), "the program " + names[0]);
        return found.orElseThrow();
    }
}
