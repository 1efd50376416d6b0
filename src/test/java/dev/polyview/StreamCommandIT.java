package dev.polyview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.StreamFixture;
import dev.polyview.testsupport.TestStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** {@link DocumentationExamplesIT} pipes video. */
class StreamCommandIT {
    private final ApiTestClient api = SharedTestServer.getClient();
    private final String model = StreamFixture.getModel();
    private final double[][] frames = StreamFixture.generateFrames("wrist", 3);

    @Test
    void printsTheMessagesOfTheWebSocketAsJsonLines() throws IOException {
        ChildProcess command = startCommand(api.withKey("'scopes': ['predict']").key, "--json");
        try (OutputStream input = command.process.getOutputStream()) {
            input.write(ImportArchiveBuilder.toCsv(frames));
        }

        assertThat(command.assertExitCode(0).lines().map(JsonMapper.shared()::readTree))
                .isNotEmpty()
                .containsExactlyElementsOf(new TestStream(api, model)
                        .send(StreamFixture.WRIST_START)
                        .sendFrames("wrist", frames, 0, frames.length)
                        .finish());
    }

    @Test
    void printsStatesWhileTheInputIsOpenAndPendingSegmentsOnASignal() throws IOException {
        ChildProcess command = startCommand(api.key);
        writeWithoutClosing(command);
        command.awaitOutput(Pattern.compile("state +[.\\d]+ s  swipe"));

        // Process.destroy would also close the input.
        command.process.toHandle().destroy();

        assertThat(command.assertExitCode(143)).containsPattern("segment +[.\\d]+ to [.\\d]+ s  push \\(\\d+%\\)");
    }

    @Test
    void exitsOnTheServersErrorWhileTheInputIsOpen() throws IOException {
        ChildProcess forbidden = startCommand(api.withKey("'scopes': ['read']").key);
        ChildProcess unauthenticated = startCommand("pv_invalid");
        writeWithoutClosing(forbidden);
        writeWithoutClosing(unauthenticated);

        assertThat(forbidden.assertExitCode(1)).hasLineCount(1).contains("requires the scope predict");
        assertThat(unauthenticated.assertExitCode(1)).hasLineCount(1).contains("POLYVIEW_API_KEY");
    }

    private void writeWithoutClosing(ChildProcess command) throws IOException {
        command.process.getOutputStream().write(ImportArchiveBuilder.toCsv(frames));
        command.process.getOutputStream().flush();
    }

    private ChildProcess startCommand(String key, String... options) throws IOException {
        return new ChildProcess(
                Map.of("POLYVIEW_URL", api.address.toString(), "POLYVIEW_API_KEY", key),
                Stream.concat(Stream.of("stream", model, "--view", "wrist", "--rate", "25"), Stream.of(options))
                        .toArray(String[]::new));
    }
}
