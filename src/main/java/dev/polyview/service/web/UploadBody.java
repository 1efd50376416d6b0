package dev.polyview.service.web;

import dev.polyview.engine.BadInputException;
import dev.polyview.service.errors.SizeLimitException;
import dev.polyview.service.storage.TempFiles;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.springframework.core.io.InputStreamSource;

/**
 * A request body that has not been read yet, so that a service can reject the request before the upload.
 *
 * @param declaredBytes the Content-Length header, or -1 if it is absent
 */
public record UploadBody(long declaredBytes, InputStreamSource source) {
    private static final int BUFFER_BYTES = 1 << 16;

    public static UploadBody of(HttpServletRequest request) {
        return new UploadBody(request.getContentLengthLong(), request::getInputStream);
    }

    /**
     * Copies the body to a temporary file. A body that is empty or longer than {@code maxBytes} is rejected.
     *
     * @param remedy the end of the error message for a body that is too long
     */
    public Path copyTo(TempFiles tempFiles, long maxBytes, String remedy) {
        Path file = declaredBytes > maxBytes
                ? null
                : tempFiles.write(out ->
                        IOUtils.copyLarge(source.getInputStream(), out, 0, maxBytes + 1, new byte[BUFFER_BYTES]));
        if (file == null || file.toFile().length() > maxBytes) {
            throw new SizeLimitException(
                    "the request body exceeds the maximum of %s; %s",
                    FileUtils.byteCountToDisplaySize(maxBytes), remedy);
        }
        if (file.toFile().length() == 0) {
            throw new BadInputException("the request body is empty; send the file's bytes as the body");
        }
        return file;
    }
}
