package dev.polyview.client;

import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** An error response, or the error of a failed job. */
public final class ApiException extends RuntimeException {
    private final int status;

    ApiException(int status, String detail) {
        super(detail);
        this.status = status;
    }

    ApiException(JsonNode problem) {
        this(
                problem.path("status").asInt(0),
                problem.path("causes").size() > 1
                        ? problem.get("causes")
                                .valueStream()
                                .map(JsonNode::asString)
                                .collect(Collectors.joining("\n"))
                        : problem.path("detail").asString(problem.toString()));
    }

    public int status() {
        return status;
    }
}
