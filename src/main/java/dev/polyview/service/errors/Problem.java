package dev.polyview.service.errors;

import dev.polyview.engine.BadInputException;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.springframework.http.HttpStatus;

/** The body of an error response, and the error of a failed job. */
@Schema(description = "An error in the format of RFC 9457")
public record Problem(
        @Schema(example = "Unprocessable Content") String title,
        @Schema(example = "422") int status,

        @Schema(example = "manifest.csv, line 7: the archive has no file 'clips/wave_3.mp4'")
        String detail,

        @Schema(description = "The individual errors, up to 1,000")
        List<String> causes) {
    private static final int MAX_CAUSE_COUNT = 1000;

    public static Problem of(HttpStatus status, String detail) {
        return of(status, detail, List.of(detail));
    }

    public static Problem ofInternalError(String detail) {
        return of(HttpStatus.INTERNAL_SERVER_ERROR, detail);
    }

    public static Problem from(BadInputException exception) {
        return of(HttpStatus.UNPROCESSABLE_CONTENT, String.valueOf(exception.getMessage()), exception.causes());
    }

    public static Problem from(ServiceException exception) {
        String detail = String.valueOf(exception.getMessage());
        return switch (exception) {
            case ClientTimeoutException _ -> of(HttpStatus.REQUEST_TIMEOUT, detail);
            case ConflictException conflict -> of(HttpStatus.CONFLICT, detail, conflict.causes());
            case ForbiddenException _ -> of(HttpStatus.FORBIDDEN, detail);
            case NotFoundException _ -> of(HttpStatus.NOT_FOUND, detail);
            case OverloadException _ -> of(HttpStatus.TOO_MANY_REQUESTS, detail);
            case SizeLimitException _ -> of(HttpStatus.CONTENT_TOO_LARGE, detail);
            case UnauthenticatedException _ -> of(HttpStatus.UNAUTHORIZED, detail);
            case UnavailableException _ -> of(HttpStatus.SERVICE_UNAVAILABLE, detail);
        };
    }

    private static Problem of(HttpStatus status, String detail, List<String> causes) {
        return new Problem(
                status.getReasonPhrase(),
                status.value(),
                detail,
                causes.stream().limit(MAX_CAUSE_COUNT).toList());
    }
}
