package dev.polyview.service.web;

import dev.polyview.engine.io.ByteHistogram;
import dev.polyview.service.config.HeapLimits;
import dev.polyview.service.config.MemoryBudget;
import dev.polyview.service.errors.OverloadException;
import dev.polyview.service.storage.TempFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.springframework.boot.jackson.autoconfigure.JsonFactoryBuilderCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdviceAdapter;
import tools.jackson.core.StreamReadConstraints;

/**
 * Limits the large JSON bodies in progress, because parsed JSON takes many times its size in heap. A body is copied to
 * disk before any memory is reserved for it, so a slow client delays no other request.
 */
@ControllerAdvice
class JsonBodyLimiter extends RequestBodyAdviceAdapter {
    private static final int MAX_SMALL_BODY_BYTES = 64 << 10;
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** A long string is buffered as chars, and is copied twice to form a String. */
    private static final int STRING_COPY_COUNT = 4;

    private static final int BOXED_NUMBER_BYTES = 28;
    private static final int LIST_BYTES = 80;

    private record BufferedMessage(HttpHeaders headers, InputStream body) implements HttpInputMessage {
        @Override
        public HttpHeaders getHeaders() {
            return headers;
        }

        @Override
        public InputStream getBody() {
            return body;
        }
    }

    private final MemoryBudget budget;
    private final int maxBytes;

    /** It is not fair, so that a small body need not wait behind a large one. */
    private final Semaphore availableBytes;

    JsonBodyLimiter(HeapLimits heapLimits, MemoryBudget budget) {
        this.budget = budget;
        maxBytes = heapLimits.jsonBodyBytes();
        availableBytes = new Semaphore(maxBytes);
    }

    @Bean
    static JsonFactoryBuilderCustomizer jsonLimits(HeapLimits heapLimits) {
        return factory -> factory.streamReadConstraints(StreamReadConstraints.builder()
                .maxDocumentLength(heapLimits.jsonBodyBytes())
                .maxStringLength(heapLimits.jsonBodyBytes())
                .maxNestingDepth(16)
                .build());
    }

    @Override
    public boolean supports(MethodParameter parameter, Type type, Class<? extends HttpMessageConverter<?>> converter) {
        return true;
    }

    @Override
    public HttpInputMessage beforeBodyRead(
            HttpInputMessage message,
            MethodParameter parameter,
            Type type,
            Class<? extends HttpMessageConverter<?>> converter)
            throws IOException {
        byte[] head = message.getBody().readNBytes(MAX_SMALL_BODY_BYTES + 1);
        InputStream headStream = new ByteArrayInputStream(head);
        if (head.length <= MAX_SMALL_BODY_BYTES) {
            return new BufferedMessage(message.getHeaders(), headStream);
        }
        TempFiles tempFiles = new TempFiles();
        runAfterRequest("file", tempFiles::close);
        Path file = new UploadBody(
                        message.getHeaders().getContentLength(),
                        () -> new SequenceInputStream(headStream, message.getBody()))
                .copyTo(tempFiles, maxBytes, "send files as multipart");
        reserveMemory(file);
        InputStream body = Files.newInputStream(file);
        runAfterRequest("stream", () -> IOUtils.closeQuietly(body));
        return new BufferedMessage(message.getHeaders(), body);
    }

    private void reserveMemory(Path file) throws IOException {
        int bodyBytes = Math.toIntExact(Files.size(file));
        try {
            if (!availableBytes.tryAcquire(bodyBytes, TIMEOUT.toNanos(), TimeUnit.NANOSECONDS)) {
                throw new OverloadException("too many large JSON bodies are in progress; retry later");
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
        runAfterRequest("permits", () -> availableBytes.release(bodyBytes));
        ByteHistogram histogram = ByteHistogram.of(file);
        long heapBytes = Math.max(
                (long) STRING_COPY_COUNT * bodyBytes,
                bodyBytes + BOXED_NUMBER_BYTES * histogram.getMaxCount(",") + LIST_BYTES * histogram.getMaxCount("[{"));
        runAfterRequest("memory", budget.reserveForRequest(heapBytes)::close);
    }

    private static void runAfterRequest(String name, Runnable cleanup) {
        RequestContextHolder.currentRequestAttributes()
                .registerDestructionCallback(
                        JsonBodyLimiter.class.getName() + "." + name, cleanup, RequestAttributes.SCOPE_REQUEST);
    }
}
