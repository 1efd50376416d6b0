package dev.polyview.service.web;

import dev.polyview.engine.BadInputException;
import dev.polyview.service.errors.ApiProblemException;
import dev.polyview.service.errors.Problem;
import dev.polyview.service.errors.ServiceException;
import dev.polyview.service.errors.TransientFailure;
import dev.polyview.service.storage.DiskSpaceGuard;
import java.util.Optional;
import org.apache.catalina.connector.ClientAbortException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** Maps the failure of a request or a stream to a {@link Problem}, and logs it if the client did not cause it. */
@Component
public class ProblemMapper {
    private static final Logger LOG = LoggerFactory.getLogger(ProblemMapper.class);

    private final DiskSpaceGuard diskSpace;

    ProblemMapper(DiskSpaceGuard diskSpace) {
        this.diskSpace = diskSpace;
    }

    public Problem toProblem(Throwable failure) {
        return switch (failure) {
            case ApiProblemException exception -> exception.problem();
            case ServiceException exception -> Problem.from(exception);
            case BadInputException exception -> Problem.from(exception);
            default -> mapUnexpected(failure);
        };
    }

    private Problem mapUnexpected(Throwable failure) {
        Throwable rootCause = NestedExceptionUtils.getMostSpecificCause(failure);
        Optional<TransientFailure> transientFailure = TransientFailure.classifyFailure(failure);
        if (transientFailure.isPresent()) {
            LOG.warn("A request had a transient failure: {}", rootCause.getMessage());
            return (diskSpace.isEmbeddedDiskFull() ? TransientFailure.DISK : transientFailure.get()).toProblem();
        }
        if (rootCause instanceof OutOfMemoryError) {
            LOG.warn("A request ran out of memory");
            return Problem.of(HttpStatus.SERVICE_UNAVAILABLE, "the service is out of memory; retry later");
        }
        if (failure instanceof ClientAbortException || failure.getCause() instanceof ClientAbortException) {
            return Problem.of(HttpStatus.BAD_REQUEST, "the client closed the connection");
        }
        LOG.error("A request failed", failure);
        return Problem.ofInternalError("the request failed with an internal error; see the service's log");
    }
}
