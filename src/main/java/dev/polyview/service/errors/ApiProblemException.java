package dev.polyview.service.errors;

import org.springframework.http.HttpStatus;

/** An error with an explicit HTTP status, for filters and interceptors. Services throw a {@link ServiceException}. */
public final class ApiProblemException extends RuntimeException {
    private final Problem problem;

    public ApiProblemException(HttpStatus status, String detail) {
        super(detail);
        problem = Problem.of(status, detail);
    }

    public Problem problem() {
        return problem;
    }
}
