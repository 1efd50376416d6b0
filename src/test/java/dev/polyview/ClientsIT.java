package dev.polyview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.Prerequisites;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Generates both clients, and runs their examples against the service. */
class ClientsIT {
    private final ApiTestClient api = SharedTestServer.getClient();

    @BeforeAll
    static void generateClients() throws IOException {
        new ChildProcess(
                        List.of("./mvnw", "--batch-mode", "--quiet", "--file", "clients/pom.xml", "package"),
                        Map.of("MAVEN_OPTS", "-XX:TieredStopAtLevel=1"))
                .assertExitCode(0);
    }

    @Test
    void javaExampleTrainsPredictsAndDownloads() throws IOException {
        assertExampleSucceeds(
                System.getProperty("java.home") + "/bin/java",
                "-cp",
                "clients/target/polyview-client.jar:clients/target/dependency/*",
                "clients/java/Example.java");
    }

    @Test
    void typeScriptExampleTrainsPredictsAndDownloadsAndScriptsAreFormatted() throws IOException {
        String npm = Prerequisites.findProgram("npm").toString();
        for (String step :
                List.of("ci --no-audit --no-fund", "run check", "exec -- tsc --project clients/typescript")) {
            new ChildProcess(
                            Stream.concat(Stream.of(npm), Stream.of(step.split(" ", -1)))
                                    .toList(),
                            Map.of())
                    .assertExitCode(0);
        }

        assertExampleSucceeds("node", "clients/target/javascript/typescript/example.js");
    }

    private void assertExampleSucceeds(String... program) throws IOException {
        Stream<Object> arguments = Stream.of(
                TestFiles.generateName(),
                ImportArchiveBuilder.of(SyntheticSensorData.of(3, 2)).write(),
                "wrist",
                TestFiles.createViewFiles(new SyntheticSensorData.Gesture(9, "swipe", 1))
                        .get("wrist"));

        assertThat(new ChildProcess(
                                Stream.concat(Stream.of(program), arguments.map(String::valueOf))
                                        .toList(),
                                Map.of("POLYVIEW_URL", api.address.toString(), "POLYVIEW_API_KEY", api.key))
                        .assertExitCode(0))
                .containsPattern("accuracy (1|0\\.9)")
                .containsPattern("model file \\d{4,} bytes")
                .contains("label swipe", "scope,actor,sequence");
    }
}
