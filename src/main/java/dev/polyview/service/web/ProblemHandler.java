package dev.polyview.service.web;

import dev.polyview.engine.BadInputException;
import dev.polyview.service.errors.Problem;
import dev.polyview.service.errors.TransientFailure;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.method.annotation.HandlerMethodValidationException;
import org.springframework.web.multipart.MultipartException;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;
import tools.jackson.core.JacksonException;

/** Maps every exception to a {@link Problem} response. */
@RestControllerAdvice
class ProblemHandler extends ResponseEntityExceptionHandler {
    private final ProblemMapper problems;

    ProblemHandler(ProblemMapper problems) {
        this.problems = problems;
    }

    @ExceptionHandler
    ResponseEntity<Object> handleInvalidMultipart(MultipartException exception) {
        if (TransientFailure.classifyFailure(exception).isPresent()) {
            return handleOtherException(exception);
        }
        return toResponse(Problem.of(
                HttpStatus.BAD_REQUEST,
                "the multipart body cannot be read: "
                        + exception.getMostSpecificCause().getMessage()));
    }

    @ExceptionHandler(OptimisticLockingFailureException.class)
    ResponseEntity<Object> handleConcurrentDeletion() {
        return toResponse(Problem.of(HttpStatus.NOT_FOUND, "the resource was deleted by a concurrent request"));
    }

    @ExceptionHandler
    ResponseEntity<Object> handleOtherException(Exception exception) {
        return toResponse(problems.toProblem(exception));
    }

    @Override
    protected ResponseEntity<Object> handleMethodArgumentNotValid(
            MethodArgumentNotValidException exception, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return toValidationResponse(exception.getFieldErrors().stream()
                .map(error -> error.getField() + " "
                        + (error.isBindingFailure()
                                ? "must be " + JsonErrorMapper.describeType(exception.getFieldType(error.getField()))
                                : error.getDefaultMessage()))
                .sorted()
                .toList());
    }

    @Override
    protected ResponseEntity<Object> handleHandlerMethodValidationException(
            HandlerMethodValidationException exception,
            HttpHeaders headers,
            HttpStatusCode status,
            WebRequest request) {
        return toValidationResponse(exception.getParameterValidationResults().stream()
                .flatMap(result -> result.getResolvableErrors().stream()
                        .map(error -> result.getMethodParameter().getParameterName() + " " + error.getDefaultMessage()))
                .toList());
    }

    @Override
    protected ResponseEntity<Object> handleHttpMessageNotReadable(
            HttpMessageNotReadableException exception, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
        return toResponse(
                exception.getCause() instanceof JacksonException json
                        ? JsonErrorMapper.toProblem(json, "the body")
                        : Problem.of(HttpStatus.BAD_REQUEST, "the request needs a JSON body"));
    }

    /** Handles Spring MVC's errors, such as an unknown path, method or content type. */
    @Override
    protected ResponseEntity<Object> createResponseEntity(
            @Nullable Object body, HttpHeaders headers, HttpStatusCode code, WebRequest request) {
        HttpStatus status = HttpStatus.valueOf(code.value());
        String detail = body instanceof ProblemDetail springProblem && springProblem.getDetail() != null
                ? springProblem.getDetail()
                : status.getReasonPhrase();
        if (status == HttpStatus.NOT_FOUND) {
            detail = "the path does not exist; see /docs for the API";
        } else if (status == HttpStatus.UNSUPPORTED_MEDIA_TYPE) {
            detail += " Send " + MediaType.toString(headers.getAccept()) + ".";
        }
        return ResponseEntity.status(status)
                .headers(headers)
                .contentType(MediaType.APPLICATION_PROBLEM_JSON)
                .body(Problem.of(status, detail));
    }

    private ResponseEntity<Object> toValidationResponse(List<String> causes) {
        return toResponse(Problem.from(new BadInputException(causes)));
    }

    private static ResponseEntity<Object> toResponse(Problem problem) {
        return ResponseEntity.status(problem.status())
                .headers(headers -> {
                    switch (HttpStatus.valueOf(problem.status())) {
                        case UNAUTHORIZED -> headers.set(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
                        case TOO_MANY_REQUESTS -> headers.set(HttpHeaders.RETRY_AFTER, "1");
                        case SERVICE_UNAVAILABLE -> headers.set(HttpHeaders.RETRY_AFTER, "3");
                        default -> {}
                    }
                })
                .contentType(MediaType.APPLICATION_PROBLEM_JSON)
                .body(problem);
    }
}
