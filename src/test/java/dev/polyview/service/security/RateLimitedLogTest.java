package dev.polyview.service.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bucket4j.TimeMeter;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.slf4j.LoggerFactory;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class RateLimitedLogTest {
    private Duration elapsed = Duration.ZERO;
    private final RateLimitedLog log = new RateLimitedLog(LoggerFactory.getLogger(getClass()), new TimeMeter() {
        @Override
        public long currentTimeNanos() {
            return elapsed.toNanos();
        }

        @Override
        public boolean isWallClockBased() {
            return false;
        }
    });

    @Test
    void suppressesWarningsAboveTheRateAndReportsTheirCount(CapturedOutput output) {
        IntStream.range(0, 1000).forEach(index -> log.warn("Test warning " + index + "."));
        elapsed = Duration.ofMinutes(1);
        log.warn("Test warning 1000.");

        assertThat(findWarnings(output)).hasSize(11).last().asString().endsWith("suppressed: 990.");
    }

    @Test
    void writesOneLineOfBoundedLength(CapturedOutput output) {
        log.warn("Test warning\r\nTest warning " + "x".repeat(8000));

        assertThat(findWarnings(output)).singleElement().asString().hasSizeLessThan(800);
    }

    private static List<String> findWarnings(CapturedOutput output) {
        return output.getAll()
                .lines()
                .filter(line -> line.contains("Test warning"))
                .toList();
    }
}
