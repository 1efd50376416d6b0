package dev.polyview.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.demo.Action;
import dev.polyview.demo.SyntheticScene;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.FullFrameFixture;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SceneImages;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.SyntheticSensorData.Gesture;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** End-to-end tests of the dashboard's live page, on Chromium's fake camera and on synthetic motion events. */
class LivePageIT {
    private static final String INSECURE_HOST = "polyview.test";
    private static final int SENSOR_RATE = 50;
    private static final double SENSOR_NOISE = 0.02;
    private static final double STANDARD_GRAVITY = 9.80665;

    private static final ApiTestClient API = SharedTestServer.getClient();
    private static Browser browser;
    private static String videoModel;
    private static String sensorModel;

    @BeforeAll
    static void trainModelsAndStartBrowser() throws IOException {
        videoModel = trainModel(FullFrameFixture.createDataset(API));
        ImportArchiveBuilder archive = new ImportArchiveBuilder();
        for (Gesture gesture : SyntheticSensorData.of(3, 3, List.of("shake", "twist"))) {
            archive.add(gesture, "phone", ".csv", generateSensorCsv(gesture));
        }
        sensorModel = trainModel(API.importAsNewDataset(archive.write()));
        browser = new Browser(
                "--use-fake-device-for-media-stream",
                "--use-file-for-fake-video-capture=" + renderCameraFile(),
                "--host-resolver-rules=MAP %s 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1".formatted(INSECURE_HOST));
    }

    @AfterAll
    static void closeBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    @BeforeEach
    void resetBrowser() {
        signIn(API.address.toString());
        browser.driver.executeScript("localStorage.clear()");
        browser.drainConsoleErrors();
    }

    @Test
    void recognizesActionOnCameraAndReleasesIt() {
        browser.driver.setPermission("camera", "granted");
        browser.driver.get(API.address + "/#/models/" + videoModel);
        browser.activateControl("Recognise actions live");
        recordSockets();

        browser.activateControl("Start");
        waitForLabel("wave");
        browser.waitForElement(".timeline-chart [aria-label^='wave']");
        stopAndExpectRelease("Stop");

        browser.activateControl("Start");
        browser.waitForScript("sockets.length === 2 && sockets[1].readyState === WebSocket.OPEN");
        stopAndExpectRelease("Models");
        assertThat(browser.drainConsoleErrors()).isEmpty();
    }

    @Test
    void recognizesAndCountsMotionInUnitsOfModel() {
        openLivePage(sensorModel);
        recordSockets();
        dispatchMotionEvents("twist");
        browser.activateControl("Start");

        waitForLabel("twist");
        browser.waitForScript("document.querySelector('.live-count').innerText >= 3");
        assertThat(Double.parseDouble(browser.waitForElement(".sensor-values div:nth-child(3) dd")
                        .getText()))
                .isBetween(0.9, 1.1);
        browser.activateControl("Stop");
        browser.waitForScript("sockets[0].readyState === WebSocket.CLOSED");
        browser.waitForElement(".timeline-chart [aria-label^='twist']");
        assertThat(browser.drainConsoleErrors()).isEmpty();
    }

    @Test
    void readsBrowserSensorsWithStoredUnitsAndSigns() {
        openLivePage(sensorModel);
        browser.waitForElement("[name=acceleration]").sendKeys("m");
        browser.driver.findElements(By.cssSelector(".signal-grid input")).get(2).sendKeys(Keys.SPACE);
        browser.driver.navigate().refresh();
        List<String> sensorTypes = List.of("accelerometer", "gyroscope");
        try {
            for (String type : sensorTypes) {
                overrideSensor(type, /* isEnabled= */ true);
                browser.driver.executeCdpCommand(
                        "Emulation.setSensorOverrideReadings",
                        Map.of("type", type, "reading", Map.of("xyz", Map.of("x", 1, "y", 2, "z", 3))));
            }
            browser.activateControl("Start");

            browser.waitForScript("[...document.querySelectorAll('.sensor-values dd')].map((value) => value.innerText)"
                    + ".join() === '1.00,2.00,-3.00,1.00,2.00,3.00'");
        } finally {
            sensorTypes.forEach(type -> overrideSensor(type, /* isEnabled= */ false));
        }
        assertThat(browser.drainConsoleErrors()).isEmpty();
    }

    @Test
    void reportsDeniedCameraAndInsecureOrigin() {
        browser.driver.setPermission("camera", "denied");
        openLivePage(videoModel);
        browser.activateControl("Start");
        browser.waitForText("Access to the camera was denied.");

        String insecureAddress = "http://%s:%d".formatted(INSECURE_HOST, API.address.getPort());
        signIn(insecureAddress);
        browser.driver.get(insecureAddress + "/#/live/" + videoModel);
        browser.waitForText("only to HTTPS pages and to localhost");
        assertThat(browser.waitForElement(".live-toggle").isEnabled()).isFalse();
    }

    @Test
    void reportsMissingSensorsAndServiceError() {
        openLivePage(sensorModel);
        browser.activateControl("Start");
        browser.waitForText("This device has no motion sensors");

        dispatchMotionEvents("shake");
        browser.driver.executeScript("sessionStorage.setItem('key', 'invalid')");
        browser.activateControl("Start");
        browser.waitForText("Sign in again");
        browser.waitForText("Stopped");
    }

    @Test
    void replacesRunsOfStatesWithFinalSegments() {
        Object timelines = browser.driver.executeAsyncScript("""
            const { RecentTimeline } = await import("./live/recent-timeline.js");
            const timeline = new RecentTimeline();
            let seconds = 0;
            const addStates = (label, count) => {
              while (count--) timeline.addMessage({ type: "state", seconds: ++seconds, label });
            };
            const formatTimeline = () =>
              timeline.listSegments().map((segment) => `${segment.label} ${segment.startSeconds}-${segment.endSeconds}`).join();
            const steps = [
              () => [addStates(null, 2), addStates("wave", 3), addStates("squat", 4)],
              () => timeline.addMessage({ type: "segment", label: "wave", startSeconds: 1, endSeconds: 6 }),
              () => addStates(null, 20),
              () => addStates(null, 60),
            ];
            arguments[0](steps.map((runStep) => (runStep(), formatTimeline())));
            """);

        assertThat(timelines).isEqualTo(List.of("wave 2-5,squat 5-9", "wave 1-6,squat 6-9", "wave 1-6", ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        phone     | acc_z,accY,ax                                | Az Ay Ax          | m/s² deg/s
        gyroscope | x-axis (rad/s),y-axis (rad/s),z-axis (rad/s) | Rx Ry Rz          | m/s² rad/s
        wrist     | x-axis (g),y-axis (g),z-axis (g)             | Ax Ay Az          | g deg/s
        gyr       | 1,2,3                                        | Rx Ry Rz          | m/s² deg/s
        inertial  | 1,2,3,4,5,6                                  | Ax Ay Az Rx Ry Rz | m/s² deg/s
        watch     | userAcceleration.x,rotationRate.y,gz,mag_x   | Lx Ry Rz -        | m/s² deg/s
        skeleton  | 1,2,3,4                                      | - - - -           | m/s² deg/s
        """)
    void guessesSignalsAndUnits(String view, String columns, String expectedSignals, String expectedUnits) {
        Object guess = browser.driver.executeAsyncScript("""
            const [view, columns, resolve] = arguments;
            const { guessSignals, guessUnits } = await import("./live/motion-signals.js");
            resolve([guessSignals(view, columns), Object.values(guessUnits(columns))]);
            """, view, List.of(columns.split(",", -1)));
        Map<Character, String> sensorsByCode =
                Map.of('A', " acceleration with gravity", 'L', " acceleration without gravity", 'R', " rotation rate");

        assertThat(guess)
                .isEqualTo(List.of(
                        Arrays.stream(expectedSignals.split(" "))
                                .map(code -> code.equals("-") ? "" : code.charAt(1) + sensorsByCode.get(code.charAt(0)))
                                .toList(),
                        List.of(expectedUnits.split(" ", -1))));
    }

    private static String trainModel(String dataset) {
        API.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", dataset);
        return dataset;
    }

    /** Renders a wave by an actor who is not in the training set. Chromium repeats the file. */
    private static Path renderCameraFile() throws IOException {
        SyntheticScene scene = FullFrameFixture.createFrontScene(FullFrameFixture.TEST_ACTOR, Action.WAVE);
        Path file = TestFiles.createDirectory().resolve("camera.mjpeg");
        try (OutputStream out = Files.newOutputStream(file)) {
            for (int frameIndex = 0; frameIndex < 2 * FullFrameFixture.FRAME_COUNT; frameIndex++) {
                out.write(SceneImages.encodeJpeg(scene, frameIndex));
            }
        }
        return file;
    }

    /** Returns the acceleration in g and the rotation rate in rad/s, for a movement with a period of one second. */
    private static double[] computeMotion(String label, double seconds) {
        double sine = Math.sin(2 * Math.PI * seconds);
        double cosine = Math.cos(2 * Math.PI * seconds);
        return label.equals("shake")
                ? new double[] {0.8 * sine, 0.1 * cosine, 1, 0.1 * sine, 0.2 * cosine, 0.1 * sine}
                : new double[] {0.1 * sine, 0.3 * cosine, 1, 0.3 * cosine, 0.1 * sine, 3 * sine};
    }

    private static byte[] generateSensorCsv(Gesture gesture) {
        Random random = new Random(gesture.name().hashCode());
        double tempo = 0.7 + 0.15 * gesture.actor();
        double amplitude = 0.8 + 0.1 * gesture.repetition();
        return IntStream.range(0, 4 * SENSOR_RATE)
                .mapToDouble(index -> (double) index / SENSOR_RATE)
                .mapToObj(seconds -> Arrays.stream(computeMotion(gesture.label(), tempo * seconds))
                        .mapToObj(value -> Double.toString(amplitude * value + SENSOR_NOISE * random.nextGaussian()))
                        .collect(Collectors.joining(",", seconds + ",", "\n")))
                .collect(Collectors.joining(
                        "", "seconds,acc x (g),acc y (g),acc z (g),gyro x (rad/s),gyro y (rad/s),gyro z (rad/s)\n", ""))
                .getBytes(UTF_8);
    }

    /** Repeats one period of {@code label} in real time, in the units of a DeviceMotionEvent. */
    private static void dispatchMotionEvents(String label) {
        Random noise = new Random(1);
        List<List<Double>> period = IntStream.range(0, 1000)
                .mapToObj(milliseconds -> Arrays.stream(computeMotion(label, milliseconds / 1000.0))
                        .map(value -> value + SENSOR_NOISE * noise.nextGaussian())
                        .boxed()
                        .toList())
                .toList();
        browser.driver.executeScript("""
            const [period, gravity, intervalMilliseconds] = arguments;
            setInterval(() => {
              const frame = period[Math.floor(performance.now()) % period.length];
              const [x, y, z] = frame.slice(0, 3).map((value) => gravity * value);
              const [alpha, beta, gamma] = frame.slice(3).map((value) => (180 / Math.PI) * value);
              const sensors = { accelerationIncludingGravity: { x, y, z }, rotationRate: { alpha, beta, gamma } };
              dispatchEvent(new DeviceMotionEvent("devicemotion", sensors));
            }, intervalMilliseconds);
            """, period, STANDARD_GRAVITY, 1000 / SENSOR_RATE);
    }

    private static void overrideSensor(String type, boolean isEnabled) {
        browser.driver.executeCdpCommand(
                "Emulation.setSensorOverrideEnabled", Map.of("type", type, "enabled", isEnabled));
    }

    private static void signIn(String address) {
        // Any document of the origin has its storage.
        browser.driver.get(address + "/dashboard/icon.svg");
        browser.driver.executeScript("sessionStorage.setItem('key', arguments[0])", API.key);
    }

    private static void openLivePage(String model) {
        browser.driver.get(API.address + "/#/live/" + model);
        browser.waitForText("Live recognition");
    }

    /** Records the page's WebSockets in the global variable {@code sockets}. */
    private static void recordSockets() {
        browser.driver.executeScript("""
            window.sockets = [];
            window.WebSocket = class extends WebSocket {
              constructor(url) {
                super(url);
                sockets.push(this);
              }
            };
            """);
    }

    private static void waitForLabel(String label) {
        browser.waitForScript("document.querySelector('.live-label').innerText === '%s'".formatted(label));
    }

    private static void stopAndExpectRelease(String controlText) {
        browser.driver.executeScript("[window.track] = document.querySelector('video').srcObject.getTracks()");
        browser.activateControl(controlText);
        browser.waitForScript("track.readyState === 'ended' && sockets.at(-1).readyState === WebSocket.CLOSED");
    }
}
