package dev.polyview.service;

import static dev.polyview.testsupport.ApiTestClient.assertProblem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.client.Multipart;
import dev.polyview.service.database.ConnectionPooler;
import dev.polyview.service.database.DatabaseHandle;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.TestDatabase;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Uses a server with little memory, little disk space and few request threads, which detects a connection pooler. */
class ResourceLimitsTest {
    private static final int THREAD_COUNT = 4;
    private static final double MEMORY_BUDGET_BYTES = 64 << 20;

    private static PolyviewServer server;
    private static ApiTestClient api;
    private static JdbcClient sql;

    @BeforeAll
    static void startServer() throws IOException {
        DatabaseHandle database = TestDatabase.createEmptyDatabase();
        sql = JdbcClient.create(database.dataSource());
        // As behind a pooler, the session's process id differs from the one that the connection announced.
        sql.sql("create schema pooler; create function pooler.pg_backend_pid() returns int return 0")
                .update();
        server = SharedTestServer.start(
                TestFiles.createDirectory(),
                Map.of(
                        "spring.datasource.url",
                        database.url() + "&currentSchema=public,pooler,pg_catalog",
                        "spring.datasource.username",
                        database.user(),
                        "spring.datasource.password",
                        database.password(),
                        "server.tomcat.threads.max",
                        THREAD_COUNT,
                        "server.tomcat.threads.min-spare",
                        THREAD_COUNT,
                        "polyview.database-capacity",
                        "110MB",
                        "polyview.heap.jobs",
                        MEMORY_BUDGET_BYTES / Runtime.getRuntime().maxMemory()));
        api = ApiTestClient.of(server);
        String dataset = api.createDataset();
        for (SyntheticSensorData.Gesture gesture : SyntheticSensorData.of(2, 1)) {
            api.upload(
                    dataset, gesture.name(), gesture.actorName(), gesture.label(), TestFiles.createViewFiles(gesture));
        }
        api.runJob("/v1/models", "{'name': 'small', 'dataset': '%s'}", dataset);
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @Test
    void rejectsATableThatCanNeverFitInMemory() throws IOException {
        byte[] table = "1,2,3,4\n".repeat(500_000).getBytes(UTF_8);
        Map<String, Path> files = Map.of("wrist", TestFiles.createFile("long.csv", table));
        String dataset = api.createDataset();
        Path archive = TestFiles.createDirectory().resolve("long.zip");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            zip.putNextEntry(new ZipEntry("manifest.csv"));
            zip.write("sequence,actor,label,view,file\ns,a,l,wrist,long.csv\n".getBytes(UTF_8));
            zip.putNextEntry(new ZipEntry("long.csv"));
            zip.write(table);
        }

        assertThat(List.<ThrowingCallable>of(
                        () -> api.predict("small", files),
                        () -> api.upload(dataset, "s", "a", "l", files),
                        () -> api.importInto(dataset, archive),
                        () -> api.waitForResult(
                                api.client.postForm("/v1/models/small/timelines", new Multipart(Map.of(), files)))))
                .allSatisfy(call -> assertProblem(413, call)
                        .containsPattern("memory estimate of \\d+ MB exceeds the maximum of 6[34] MB"));
    }

    @Test
    void rejectsAJsonBodyThatCanNeverFitInMemory() throws Exception {
        HttpResponse<String> response = api.send(
                "/v1/models/small/predictions/json",
                "{\"views\": [{\"name\": \"wrist\", \"frames\": [" + "[0],".repeat(1_000_000) + "[0]]}]}");

        assertThat(response.statusCode()).isEqualTo(413);
        assertThat(response.body()).contains("memory estimate");
    }

    @Test
    void longPollsHoldNoRequestThread() throws Exception {
        UUID jobId = UUID.randomUUID();
        // The job has no scheduled task, so it stays queued.
        sql.sql(
                        "insert into job (id, kind, plan, caller, state, attempt, progress, created_at) values (?, 'model', '{}', 'first-key', 'QUEUED', 0, 0, now())")
                .param(jobId)
                .update();
        List<Socket> polls = new ArrayList<>();
        for (int i = 0; i < 5 * THREAD_COUNT; i++) {
            polls.add(new Socket(api.address.getHost(), api.address.getPort()));
            polls.getLast()
                    .getOutputStream()
                    .write("GET /v1/jobs/%s?wait=60 HTTP/1.0\r\nAuthorization: Bearer %s\r\n\r\n"
                            .formatted(jobId, api.key)
                            .getBytes(UTF_8));
        }

        assertThat(api.get("/v1/jobs/" + jobId + "?wait=0.1").get("state").asString())
                .isEqualTo("queued");
        api.post("/v1/jobs/" + jobId + "/cancel", "{}");

        for (Socket poll : polls) {
            try (poll) {
                assertThat(new String(poll.getInputStream().readAllBytes(), UTF_8))
                        .contains("\"cancelled\"");
            }
        }
    }

    @Test
    void rejectsUploadsBeforeTheDiskIsFullAndAcceptsThemAfterADeletion() throws Exception {
        String deleted = api.createDataset();
        String retained = api.createDataset();
        uploadPart(deleted, 12);
        // This part is at the end of the table's file, so the file cannot shrink.
        uploadPart(retained, 1);

        assertProblem(503, () -> uploadPart(retained, 11)).contains("disk is full", "11 MB is needed");

        assertThat(api.sendRequest("DELETE", "/v1/datasets/" + deleted, "").statusCode())
                .isEqualTo(204);
        long databaseBytes = measureDatabaseBytes();
        uploadPart(retained, 11);
        assertThat(measureDatabaseBytes()).isLessThan(databaseBytes + (1 << 20));
        api.sendRequest("DELETE", "/v1/datasets/" + retained, "");
    }

    @Test
    void disablesPreparedStatementsOnlyBehindAPooler() {
        assertThat(ConnectionPooler.detectProperties(server.database()))
                .containsEntry("spring.datasource.hikari.data-source-properties.prepareThreshold", 0);
        assertThat(ConnectionPooler.detectProperties(TestDatabase.getSharedHandle()))
                .isEmpty();
    }

    private static void uploadPart(String dataset, int megabytes) throws IOException {
        byte[] content = new byte[megabytes << 20];
        new Random(megabytes).nextBytes(content);
        api.client.send(
                "POST",
                "/v1/datasets/" + dataset + "/parts",
                "application/octet-stream",
                HttpRequest.BodyPublishers.ofByteArray(content));
    }

    private static long measureDatabaseBytes() {
        return sql.sql("select pg_database_size(current_database())")
                .query(Long.class)
                .single();
    }
}
