package dev.polyview.dashboard;

import static org.awaitility.Awaitility.await;

import com.sun.security.auth.module.UnixSystem;
import dev.polyview.testsupport.Prerequisites;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import org.awaitility.core.ConditionTimeoutException;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** A headless Chromium session, driven by Selenium, in which no host other than 127.0.0.1 resolves. */
public final class Browser implements AutoCloseable {
    private static final Duration WAIT_TIMEOUT = Duration.ofSeconds(40);

    public final ChromeDriver driver;

    /** {@code extraArguments} are Chromium switches, which override the default ones. */
    public Browser(String... extraArguments) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Prerequisites.findProgram("chromium", "chromium-browser", "google-chrome")
                        .toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--window-size=1280,900",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
                .addArguments(extraArguments);
        if (new UnixSystem().getUid() == 0) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(
                                Prerequisites.findProgram("chromedriver").toFile())
                        .build(),
                options);
    }

    WebElement waitForElement(String cssSelector) {
        return waitUntil(() -> driver.findElement(By.cssSelector(cssSelector)));
    }

    /** Waits for an enabled button or a link whose text is {@code text}, and activates it with the Enter key. */
    void activateControl(String text) {
        waitUntil(() -> {
            WebElement control = driver.findElement(
                    By.xpath("(//button[not(@disabled)] | //a)[normalize-space() = '%s']".formatted(text)));
            control.sendKeys(Keys.ENTER);
            return control;
        });
    }

    /** Clicks twice at the position of the enabled button {@code text}, with time for the page to react in between. */
    void doubleClickButton(String text) {
        WebElement button = waitUntil(() ->
                driver.findElement(By.xpath("//button[not(@disabled)][normalize-space() = '%s']".formatted(text))));
        List<?> center = (List<?>) driver.executeScript("""
            arguments[0].scrollIntoView({ block: "center" });
            const { x, y, width, height } = arguments[0].getBoundingClientRect();
            return [x + width / 2, y + height / 2];
            """, button);
        for (int clickCount = 1; clickCount <= 2; clickCount++) {
            for (String type : List.of("mousePressed", "mouseReleased")) {
                driver.executeCdpCommand(
                        "Input.dispatchMouseEvent",
                        Map.of(
                                "type",
                                type,
                                "x",
                                center.get(0),
                                "y",
                                center.get(1),
                                "button",
                                "left",
                                "clickCount",
                                clickCount));
            }
            driver.executeAsyncScript("setTimeout(arguments[0], 200)");
        }
    }

    void waitForText(String text) {
        waitUntil(() -> driver.findElement(By.tagName("body")).getText().contains(text));
    }

    /** Waits until the JavaScript {@code expression} is truthy in the current page. */
    public void waitForScript(String expression) {
        waitUntil(() -> driver.executeScript("return !!(" + expression + ")"));
    }

    /** Returns the errors that were logged to the browser console since the previous call. */
    List<String> drainConsoleErrors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    /** Retries {@code condition} while it returns false or throws a WebDriverException, and returns its result. */
    private <T> T waitUntil(Callable<T> condition) {
        try {
            return await().atMost(WAIT_TIMEOUT)
                    .pollDelay(Duration.ZERO)
                    .ignoreExceptionsInstanceOf(WebDriverException.class)
                    .until(condition, result -> !Boolean.FALSE.equals(result));
        } catch (ConditionTimeoutException exception) {
            throw new AssertionError(
                    "condition not met within %d s; console errors: %s; page text: %s"
                            .formatted(
                                    WAIT_TIMEOUT.toSeconds(),
                                    drainConsoleErrors(),
                                    driver.findElement(By.tagName("body")).getText()),
                    exception);
        }
    }
}
