package dev.polyview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks that the build's native libraries are published for each platform that pom.xml supports. */
class NativeLibrariesIT {
    private static final Pattern PROPERTIES = Pattern.compile("(?s)<properties>.*?</properties>");
    private static final Pattern PROPERTY = Pattern.compile("<([\\w.-]+)>([^<]*)</");
    private static final Pattern DEPENDENCY = Pattern.compile("(?s)<dependency>.*?</dependency>");

    /** Resolves each jar's checksum file, because the jars total over 300 MB. */
    @Test
    void nativeLibrariesResolveForEveryPlatform() throws IOException {
        String pom = Files.readString(Path.of("pom.xml"));
        String checksumDependencies = findAll(PROPERTIES, pom)
                .filter(properties -> properties.contains("<natives.platform>"))
                .flatMap(properties -> findAll(DEPENDENCY, pom)
                        .filter(dependency -> dependency.contains(".platform}"))
                        .map(dependency -> substituteProperties(dependency, properties)))
                .collect(Collectors.joining())
                .replace("</dependency>", "<type>jar.sha1</type></dependency>");
        Path checksumPom = Files.writeString(
                TestFiles.createDirectory().resolve("pom.xml"),
                pom.substring(0, pom.indexOf("<dependencies>"))
                        + "<dependencies>%s</dependencies></project>".formatted(checksumDependencies));

        String output = new ChildProcess(
                        List.of("./mvnw", "--batch-mode", "--file", checksumPom.toString(), "dependency:resolve"),
                        Map.of("MAVEN_OPTS", "-XX:TieredStopAtLevel=1"))
                .assertExitCode(0);

        for (String platform : List.of("linux-x86_64", "linux-arm64", "macosx-x86_64", "macosx-arm64")) {
            for (String library : List.of("javacpp", "openblas", "ffmpeg", "tensorflow-lite")) {
                assertThat(output).contains(library + ":jar.sha1:" + platform);
            }
        }
        for (String platform : List.of("linux-amd64", "linux-arm64v8", "darwin-amd64", "darwin-arm64v8")) {
            assertThat(output).contains("postgres-binaries-" + platform + ":jar.sha1");
        }
    }

    private static Stream<String> findAll(Pattern pattern, String xml) {
        return pattern.matcher(xml).results().map(MatchResult::group);
    }

    private static String substituteProperties(String dependency, String properties) {
        String substituted = dependency;
        for (MatchResult property : PROPERTY.matcher(properties).results().toList()) {
            substituted = substituted.replace("${" + property.group(1) + "}", property.group(2));
        }
        return substituted;
    }
}
