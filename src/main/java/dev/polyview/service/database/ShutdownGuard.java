package dev.polyview.service.database;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.function.Uncheck;

/**
 * Releases resources, newest first, when it is closed or when the process exits. A try-with-resources statement alone
 * does not release them on SIGTERM or SIGINT.
 */
public final class ShutdownGuard implements Closeable {
    private final Deque<Closeable> cleanups = new ArrayDeque<>();
    private final Thread hook = new Thread(() -> Uncheck.run(this::close), "shutdown-guard");
    private boolean isClosed;

    public ShutdownGuard() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Delays an exit on a signal until {@code action} has finished. */
    public static void runToCompletion(IORunnable action) throws IOException {
        try (ShutdownGuard guard = new ShutdownGuard()) {
            guard.acquire(
                    () -> {
                        action.run();
                        return action;
                    },
                    _ -> {});
        }
    }

    public static boolean isShuttingDown() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException _) {
            return true;
        }
    }

    /** An exit waits for {@code opener}, so that a server that is still starting is stopped too. */
    public synchronized <T> T acquire(IOSupplier<T> opener, IOConsumer<T> closer) throws IOException {
        if (isClosed) {
            throw new InterruptedIOException("the process is exiting");
        }
        T resource = opener.get();
        cleanups.push(() -> closer.accept(resource));
        return resource;
    }

    /** Makes the caller responsible for releasing the acquired resources. */
    public synchronized void dismiss() {
        cleanups.clear();
    }

    @Override
    public synchronized void close() throws IOException {
        isClosed = true;
        try {
            IOUtils.close(cleanups.toArray(Closeable[]::new));
        } finally {
            cleanups.clear();
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException _) {
                // The process is exiting, and the hook has nothing left to release.
            }
        }
    }
}
