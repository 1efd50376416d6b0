package dev.polyview.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.cli.SignInLink;
import dev.polyview.demo.Action;
import dev.polyview.demo.CameraPosition;
import dev.polyview.demo.SyntheticScene;
import dev.polyview.engine.io.video.Rect;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ContinuousRecordings;
import dev.polyview.testsupport.FakeOidcIssuer;
import dev.polyview.testsupport.FullFrameFixture;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.TestFiles;
import dev.polyview.testsupport.VideoDatasetFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import tools.jackson.databind.JsonNode;

/** End-to-end tests of the dashboard in headless Chromium. */
class DashboardIT {
    private static final String HTML_PAYLOAD = "<img src=x onerror=document.title=1>";

    private final ApiTestClient api = SharedTestServer.getClient();
    private final Browser browser = new Browser();

    @AfterEach
    void closeBrowser() {
        browser.close();
    }

    @Test
    void importsEvaluatesRelabelsTrainsAndClassifiesVideo() throws IOException {
        String datasetName = TestFiles.generateName();
        Path directory =
                VideoDatasetFixture.renderDataset(TestFiles.createDirectory().resolve(datasetName));
        // Adds a wave that is mislabelled as a clap, so that the evaluation has a misclassified sequence.
        for (CameraPosition camera : VideoDatasetFixture.CAMERAS) {
            VideoDatasetFixture.renderWave(
                    camera,
                    Files.createDirectories(directory.resolve("actor-4"))
                            .resolve("clap_1_" + camera.viewName() + ".mp4"));
        }
        signIn();

        browser.waitForElement("[name=directory]").sendKeys(directory.toString());
        browser.waitForElement("[name=pattern]").sendKeys(VideoDatasetFixture.PATTERN);
        browser.activateControl("Validate");
        browser.waitForText("10 sequences to add");
        ApiTestClient.assertProblem(404, () -> api.get("/v1/datasets/" + datasetName));
        browser.activateControl("Import");
        browser.activateControl("Evaluate");
        browser.waitForElement("[aria-label^='clap predicted as wave']").click();
        browser.waitForText("“clap” predicted as “wave”");
        browser.activateControl("actor-4-clap-1");
        browser.waitForText("The model predicted wave");
        browser.waitForScript(
                "[...document.querySelectorAll('video')].filter((video) => video.currentTime > 0.3 && video.videoWidth).length === 2");
        browser.waitForElement("select").sendKeys("wave");
        browser.activateControl("Relabel");
        browser.waitForText("wave by actor-4");

        browser.activateControl(datasetName);
        browser.activateControl("Train a model");
        CameraPosition camera = VideoDatasetFixture.CAMERAS.getFirst();
        browser.waitForElement("[type=file][name=%s]".formatted(camera.viewName()))
                .sendKeys(VideoDatasetFixture.renderWave(
                                camera, TestFiles.createDirectory().resolve("new.mp4"))
                        .toString());
        browser.activateControl("Classify one action");
        assertThat(browser.waitForElement(".predicted-label").getText()).contains("wave");
        browser.activateControl("Segment a long recording");
        browser.waitForScript("document.querySelector('.timeline-result video')?.videoWidth");
        assertThat(browser.drainConsoleErrors()).isEmpty();
    }

    @Test
    void drawsSkeletonAndReportsMissingPerson() {
        String datasetName = FullFrameFixture.createDataset(api);
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", datasetName);
        Path emptyVideo = FullFrameFixture.getEmptyVideo(2);
        FullFrameFixture.uploadSequence(api, datasetName, 4, "wave", Map.of("front", emptyVideo));
        signIn();

        browser.activateControl(datasetName);
        browser.waitForText("No person was found in view front of actor-4-wave.");

        browser.activateControl("actor-1-squat");
        for (int frameIndex : List.of(0, 24)) {
            browser.driver.executeScript(
                    "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))",
                    browser.waitForElement("[type=range]"),
                    (double) frameIndex / SyntheticScene.FRAME_RATE);
            waitForSkeleton(FullFrameFixture.createFrontScene(1, Action.SQUAT).computeSubjectBox(frameIndex));
        }

        browser.driver.get(api.address + "/#/models/" + datasetName);
        browser.waitForElement("[type=file][name=front]").sendKeys(emptyVideo.toString());
        browser.activateControl("Classify one action");
        browser.waitForText("No person was found in the video.");
        assertThat(browser.drainConsoleErrors()).isEmpty();
    }

    @Test
    void editsOnlyTheConfirmedSequencesAndUndoesEdit() {
        String datasetName = api.importAsNewDataset(
                ImportArchiveBuilder.of(SyntheticSensorData.of(3, 6)).write());
        String dataset = "/v1/datasets/" + datasetName;
        JsonNode original = api.get(dataset + "/sequences");
        signIn();
        browser.activateControl(datasetName);

        // The 54 sequences fill three pages.
        browser.doubleClickButton("Next");
        browser.waitForText("actor-2-push-2");
        browser.waitForElement("input[name=name]").sendKeys(Keys.ENTER);
        browser.waitForElement("select[name=actor]").sendKeys("actor-1");
        browser.waitForText("actor-1-circle-1");
        browser.waitForElement("input[name=actor]").sendKeys("ann" + Keys.ENTER);
        browser.waitForText("Set the actor of 18 sequences to “ann”?");
        browser.driver.switchTo().activeElement().sendKeys(Keys.ENTER);
        browser.waitForScript("!document.querySelector('dialog')");
        assertThat(api.get(dataset + "/sequences")).isEqualTo(original);
        assertThat(api.get("/v1/jobs").get("items"))
                .filteredOn(job -> job.path("dataset").asString("").equals(datasetName))
                .extracting(job -> job.get("kind").asString())
                .containsExactly("import");

        browser.waitForElement("[aria-label='Select actor-1-push-1']").click();
        browser.waitForElement("input[name=label]").sendKeys("shove");
        browser.doubleClickButton("Set label");
        browser.doubleClickButton("Change 1 sequence");
        browser.waitForText("Set label “shove” on 1 sequence");
        assertThat(api.get(dataset).get("revision").asInt()).isEqualTo(2);

        browser.activateControl("Set label");
        browser.waitForText("Set the label of 17 sequences");
        api.post(dataset + "/edits", "{'sequences': ['actor-2-push-1'], 'actor': 'actor-1'}");
        browser.activateControl("Change 17 sequences");
        browser.waitForText("nothing was edited");
        browser.activateControl("Set label");
        browser.activateControl("Change 18 sequences");
        browser.waitForText("Set label “shove” on 18 sequences");

        api.post(dataset + "/edits", "{'sequences': ['actor-1-swipe-1'], 'label': 'wipe'}");
        browser.doubleClickButton("Undo");
        browser.doubleClickButton("Restore 18 sequences");
        browser.waitForText("Restored 17 sequences. Skipped because of a later change or removal: 1 sequence.");
        assertThat(api.get(dataset + "/sequences?label=shove").findValuesAsString("name"))
                .containsExactly("actor-1-push-1");
        assertThat(api.get(dataset + "/sequences?label=wipe").findValuesAsString("name"))
                .containsExactly("actor-1-swipe-1");
        assertThat(browser.drainConsoleErrors()).singleElement().asString().contains("409");
    }

    @Test
    void evaluatesTimelinesAndDrawsTheirSegments() {
        ImportArchiveBuilder zip = ContinuousRecordings.createArchive(3);
        zip.manifest.replaceAll(row -> row.replace(",push,", "," + HTML_PAYLOAD + ","));
        String datasetName = api.importAsNewDataset(zip.write());
        signIn();

        browser.activateControl(datasetName);
        browser.waitForElement("select[name=task]").sendKeys("timeline");
        browser.activateControl("Evaluate");
        browser.waitForText("3 recordings");
        browser.waitForElement("select[aria-label=Actor]").sendKeys("actor-1");
        browser.waitForText("1 recording");

        assertThat(browser.driver.findElements(By.cssSelector("[aria-label=True] [role=img]")))
                .extracting(segment -> segment.getDomAttribute("aria-label"))
                .hasSize(6)
                .startsWith("circle, 0.4 s to 1.7 s", HTML_PAYLOAD + ", 2.1 s to 3.4 s");
        assertThat(browser.driver.findElements(By.cssSelector("[aria-label=Predicted] li")))
                .isNotEmpty();
        assertThat(browser.driver.findElements(By.cssSelector("main img"))).isEmpty();
        assertThat(browser.drainConsoleErrors()).isEmpty();
    }

    @Test
    void rendersHtmlInNamesAsText() {
        ImportArchiveBuilder zip = ImportArchiveBuilder.of(SyntheticSensorData.of(3, 1));
        zip.manifest.replaceAll(row -> row.replace(",push,", "," + HTML_PAYLOAD + ",")
                .replace(",actor-1,", ",a/#?" + HTML_PAYLOAD + ",")
                .replace(",wrist,", ",w" + HTML_PAYLOAD + ",")
                .replace("actor-1-push-1,", "s/#?%" + HTML_PAYLOAD + ","));
        String datasetName = api.importAsNewDataset(zip.write());
        signIn();

        for (String controlText :
                List.of("Evaluate", "Train a model", "Compare views", "Fit a projection", "s/#?%" + HTML_PAYLOAD)) {
            browser.activateControl("Datasets");
            browser.activateControl(datasetName);
            browser.activateControl(controlText);
            browser.waitForScript("!location.hash.endsWith('datasets/" + datasetName
                    + "') && document.querySelector('h1') && !document.querySelector('[name=job]')");
            browser.waitForText(HTML_PAYLOAD);
            assertThat(browser.driver.findElements(By.cssSelector("main img")))
                    .as(controlText)
                    .isEmpty();
        }
        browser.activateControl("Jobs");
        browser.waitForText("succeeded");
        assertThat(browser.drainConsoleErrors()).isEmpty();
    }

    @Test
    void acceptsSignInLinkOnceAndBlocksCrossSiteRequests() throws IOException {
        String signInLink = SignInLink.createMessage(api.client, "jobs").replaceFirst("(?s).*\\s", "");
        browser.driver.get(signInLink);
        browser.waitForText("Jobs run in the background");
        assertThat(browser.driver.getCurrentUrl()).doesNotContain("once");
        String dataset = api.createDataset();

        // The fake issuer serves as a page on a different origin.
        browser.driver.get(FakeOidcIssuer.URL + "/keys");
        Object fetchStatuses = browser.driver.executeAsyncScript("""
            const [address, dataset, done] = arguments;
            const frame = Object.assign(document.createElement("iframe"), { src: address });
            const postOptions = { method: "POST", mode: "no-cors", credentials: "include", body: new Blob(["x"]) };
            Promise.allSettled([
              fetch(`${address}/v1/datasets/${dataset}`, { method: "DELETE", credentials: "include" }),
              fetch(`${address}/v1/datasets`, { credentials: "include" }),
              fetch(`${address}/v1/datasets/${dataset}/parts`, postOptions),
              new Promise((resolve) => document.body.append(Object.assign(frame, { onload: resolve }))),
            ]).then((results) => done(results.slice(0, 2).map((result) => result.status)));
            """, api.address.toString(), dataset);

        assertThat(fetchStatuses).isEqualTo(List.of("rejected", "rejected"));
        assertThat(api.get("/v1/datasets/" + dataset + "/parts")).isEmpty();
        assertThat(browser.drainConsoleErrors()).anyMatch(error -> error.contains("frame-ancestors"));
        browser.driver.get(api.address.toString());
        browser.activateControl("Sign out");
        browser.waitForText("API key");
        browser.driver.get(signInLink);
        browser.waitForText("The sign-in link was already used");
    }

    /** Waits until each edge of the drawn skeleton's bounds is within 12 video pixels of {@code expectedBox}. */
    private void waitForSkeleton(Rect expectedBox) {
        browser.waitForScript("""
            (() => {
              const video = document.querySelector("video")?.getBoundingClientRect();
              const skeleton = document.querySelector(".skeleton")?.getBoundingClientRect();
              return video && Object.entries({ left: %s, top: %s, right: %s, bottom: %s }).every(([edge, expected]) => {
                const origin = edge === "left" || edge === "right" ? video.left : video.top;
                return Math.abs((skeleton[edge] - origin) * %s / video.width - expected) < 12;
              });
            })()""".formatted(
                        expectedBox.left(),
                        expectedBox.top(),
                        expectedBox.right(),
                        expectedBox.bottom(),
                        FullFrameFixture.SIZE.width()));
    }

    private void signIn() {
        browser.driver.get(api.address.toString());
        browser.waitForElement("[name=key]").sendKeys(api.key + Keys.ENTER);
        browser.waitForText("New dataset");
    }
}
