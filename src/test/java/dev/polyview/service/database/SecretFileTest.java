package dev.polyview.service.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretFileTest {
    private static final int THREAD_COUNT = 16;

    @Test
    void concurrentCallersGetTheStoredSecret(@TempDir Path directory) throws Exception {
        Path file = directory.resolve("api-key");
        CyclicBarrier barrier = new CyclicBarrier(THREAD_COUNT);
        Callable<String> readSecret = () -> {
            barrier.await();
            return SecretFile.readOrCreate(file);
        };
        try (ExecutorService executor = Executors.newFixedThreadPool(THREAD_COUNT)) {
            assertThat(executor.invokeAll(Collections.nCopies(THREAD_COUNT, readSecret)).stream()
                            .map(Future::resultNow))
                    .containsOnly(Files.readString(file).strip());
        }
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
}
