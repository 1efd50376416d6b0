package dev.polyview;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.service.storage.BlobContent;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ContinuousRecordings;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xml.sax.InputSource;
import tools.jackson.databind.json.JsonMapper;

class CommandLineIT {
    private final ApiTestClient api = SharedTestServer.getClient();

    @Test
    void helpAndCompletionListEveryCommand() throws IOException {
        List<String> commands = List.of(
                "run",
                "demo",
                "serve",
                "import",
                "train",
                "evaluate",
                "compare",
                "classify",
                "timeline",
                "stream",
                "jobs",
                "keys",
                "backup",
                "restore",
                "paper");

        assertThat(runPolyview(0, "--help"))
                .contains(commands.stream().map("\n  %s "::formatted).toList());
        assertThat(runPolyview(0, "completion"))
                .contains(
                        commands.stream().map("_picocli_polyview_%s"::formatted).toList());
    }

    @Test
    void printsOneLineErrorForInvalidKeyStoppedServiceOrMissingPath() throws IOException {
        String unusedPort;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            unusedPort = "http://127.0.0.1:" + socket.getLocalPort();
        }

        assertThat(new ChildProcess(Map.of(), "jobs", "--url", api.address.toString()).assertExitCode(1))
                .hasLineCount(1)
                .contains("POLYVIEW_API_KEY");
        assertThat(runPolyview(1, "jobs", "--url", unusedPort)).hasLineCount(1).contains(unusedPort, "polyview serve");
        assertThat(runPolyview(1, "import", "no/such/directory"))
                .hasLineCount(1)
                .contains("no/such/directory");
        assertThat(runPolyview(1, "classify", "coach", "wrist=no-such.csv"))
                .hasLineCount(1)
                .contains("no-such.csv");
        assertThat(runPolyview(1, "train", "no-such-data"))
                .hasLineCount(1)
                .contains("dataset 'no-such-data' does not exist");
    }

    @Test
    void failedGateHasDistinctExitCodeAndJUnitReport() throws Exception {
        ImportArchiveBuilder zip = ImportArchiveBuilder.of(SyntheticSensorData.of(3, 2));
        zip.manifest.replaceAll(row -> row.startsWith("actor-1-push-1,") ? row.replace(",push,", ",<b>&,") : row);
        Path xml = TestFiles.createDirectory().resolve("reports/gate.xml");

        String output = runPolyview(
                3,
                "evaluate",
                api.importAsNewDataset(zip.write()),
                "--gate",
                "accuracy=1",
                "--junit",
                xml.toString(),
                "--json");

        assertThat(JsonMapper.shared().readTree(output).at("/gate/passed").asBoolean(true))
                .isFalse();
        assertThat(XPathFactory.newDefaultInstance()
                        .newXPath()
                        .evaluate(
                                "/testsuite[@failures=1]/testcase/failure/@message",
                                new InputSource(xml.toUri().toString())))
                .contains("below 1.0");
    }

    @Test
    void evaluatePrintsTimelineMetrics() throws Exception {
        String dataset =
                api.importAsNewDataset(ContinuousRecordings.createArchive(2).write());
        Path xml = TestFiles.createDirectory().resolve("gate.xml");

        String output = runPolyview(
                0, "evaluate", dataset, "--task", "timeline", "--gate", "segmentF1=0", "--junit", xml.toString());

        assertThat(output).contains("actor-2", "frame recall", "segment F1", "The gate passed.");
        assertThat(xml).content().contains("failures=\"0\"", "Frame accuracy");
    }

    @Test
    void dryRunCreatesNoDataset() throws IOException {
        String dataset = TestFiles.generateName();
        Path archive = ImportArchiveBuilder.of(SyntheticSensorData.of(2, 1)).write();

        assertThat(runPolyview(0, "import", archive.toString(), "--dataset", dataset, "--dry-run"))
                .contains("6 added");
        assertProblem(404, () -> api.get("/v1/datasets/" + dataset));
    }

    @Test
    void resumedImportUploadsOnlyMissingParts() throws IOException {
        ImportArchiveBuilder zip = ImportArchiveBuilder.of(SyntheticSensorData.of(2, 1));
        zip.files.put("noise.bin", new byte[9 << 20]);
        new Random(1).nextBytes(zip.files.get("noise.bin"));
        Path archive = zip.write();
        String dataset = api.createDataset();
        api.client.postBytes("/v1/datasets/" + dataset + "/parts", Arrays.copyOf(Files.readAllBytes(archive), 8 << 20));

        assertThat(runPolyview(0, "import", archive.toString(), "--dataset", dataset))
                .contains("1 of 2 parts were already uploaded", "6 added");
        assertThat(api.get("/v1/datasets/" + dataset + "/parts")).isEmpty();
        assertProblem(
                        422,
                        () -> api.post(
                                "/v1/datasets/" + api.createDataset() + "/imports/json",
                                "{'parts': ['%s']}",
                                BlobContent.of(zip.files.get("wrist/actor-1-push-1.csv"))
                                        .hash()))
                .contains("has not been uploaded");
    }

    @ParameterizedTest
    @ValueSource(strings = {"LC_ALL=C", "LANG=POSIX", "", "LANG=xx_XX.UTF-8"})
    void keepsNonAsciiFileNamesArgumentsAndOutputInAsciiLocale(String localeVariable) throws IOException {
        String dataset = api.createDataset();
        Path directory = TestFiles.createDirectory();
        Files.writeString(directory.resolve("wave.csv"), "x,y\n1,5\n3,4\n2,7\n");

        assertThat(runScript(directory, 0, """
            mkdir -p Zürich/José
            mv wave.csv Zürich/José/wave_wrist_é.csv
            touch Zürich/résumé.txt
            %s
            "$polyview" import Zürich --dataset %s --pattern '{actor}/{label}_{view}_é.csv'
            """.formatted(
                                localeVariable.isEmpty() ? "" : "export " + localeVariable, dataset)))
                .contains("1 added", "résumé.txt");
        assertThat(api.get("/v1/datasets/" + dataset).at("/actors/0").asString())
                .isEqualTo("José");
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "other file systems reject names that are not UTF-8")
    void rejectsFileNameOrArgumentThatIsNotUtf8() throws IOException {
        assertThat(runScript(TestFiles.createDirectory(), 2, """
            name=$(printf 'Jos\\351')
            touch "$name.csv"
            "$polyview" import . --pattern '{actor}.csv'
            "$polyview" import "$name.csv"
            """))
                .hasLineCount(2)
                .contains(
                        "The file name 'Jos\uFFFD.csv' is not valid UTF-8",
                        "The argument 'Jos\uFFFD.csv' is not valid UTF-8");
    }

    /** Runs a shell script without locale variables. The script is a UTF-8 file, so this JVM's locale has no effect. */
    private String runScript(Path workingDirectory, int exitCode, String script) throws IOException {
        Path file = TestFiles.createFile(
                "script.sh", ("cd \"$1\"; unset LANG $(env | grep -o '^LC_[A-Z]*')\n" + script).getBytes(UTF_8));
        return new ChildProcess(
                        List.of("sh", file.toString(), workingDirectory.toString()),
                        Map.of(
                                "polyview",
                                        Path.of("bin/polyview").toAbsolutePath().toString(),
                                "POLYVIEW_URL", api.address.toString(),
                                "POLYVIEW_API_KEY", api.key))
                .assertExitCode(exitCode);
    }

    private String runPolyview(int exitCode, String... arguments) throws IOException {
        return new ChildProcess(Map.of("POLYVIEW_URL", api.address.toString(), "POLYVIEW_API_KEY", api.key), arguments)
                .assertExitCode(exitCode);
    }
}
