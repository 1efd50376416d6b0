package dev.polyview.service.predictions;

import dev.polyview.service.jobs.JobStatus;
import dev.polyview.service.naming.ModelReference;
import dev.polyview.service.recordings.UploadedViews;
import dev.polyview.service.security.Caller;
import dev.polyview.service.security.RequiresScope;
import dev.polyview.service.security.Scope;
import dev.polyview.service.web.BinaryResponse;
import dev.polyview.service.web.IdempotencyKey;
import dev.polyview.service.web.IdempotencyToken;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.validation.Valid;
import java.util.UUID;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.multipart.MultipartHttpServletRequest;

@RestController
@RequestMapping("/v1/models/{name}/timelines")
@Tag(name = "Models")
@RequiresScope({Scope.PREDICT, Scope.READ})
class TimelineController {

    private final TimelineService timelineService;

    TimelineController(TimelineService timelineService) {
        this.timelineService = timelineService;
    }

    @PostMapping(consumes = MediaType.MULTIPART_FORM_DATA_VALUE)
    @ResponseStatus(HttpStatus.ACCEPTED)
    @RequiresScope(Scope.PREDICT)
    @IdempotencyKey
    @Operation(
            summary = "Find the actions in a long recording",
            description = "Send files as for a prediction. They are deleted when the job finishes.",
            requestBody =
                    @io.swagger.v3.oas.annotations.parameters.RequestBody(
                            required = true,
                            content =
                                    @io.swagger.v3.oas.annotations.media.Content(schema = @Schema(ref = "ViewsForm"))))
    JobStatus createTimeline(
            @Parameter(description = ModelReference.DESCRIPTION) @PathVariable String name,
            MultipartHttpServletRequest request) {
        return timelineService.submitTimeline(
                Caller.current(),
                IdempotencyToken.of(request),
                name,
                tempFiles -> UploadedViews.of(request, tempFiles));
    }

    @PostMapping(path = "/json", consumes = MediaType.APPLICATION_JSON_VALUE)
    @ResponseStatus(HttpStatus.ACCEPTED)
    @RequiresScope(Scope.PREDICT)
    @IdempotencyKey
    @Operation(summary = "Find the actions in a long recording sent as JSON")
    JobStatus createTimelineJson(
            @Parameter(description = ModelReference.DESCRIPTION) @PathVariable String name,
            @Valid @RequestBody PredictionRequest request,
            HttpServletRequest httpRequest) {
        return timelineService.submitTimeline(
                Caller.current(),
                IdempotencyToken.of(httpRequest),
                name,
                tempFiles -> UploadedViews.of(request.views(), tempFiles));
    }

    @GetMapping("/{id}")
    @Operation(summary = "Read a timeline")
    Timeline getTimeline(@PathVariable String name, @PathVariable UUID id) {
        return timelineService.getTimeline(Caller.current(), name, id);
    }

    @GetMapping(path = "/{id}/segments.csv", produces = "text/csv;charset=UTF-8")
    @Operation(summary = "Read a timeline as CSV")
    @BinaryResponse
    byte[] getTimelineCsv(@PathVariable String name, @PathVariable UUID id) {
        return getTimeline(name, id).toCsv();
    }

    @GetMapping(path = "/{id}/segments.vtt", produces = "text/vtt;charset=UTF-8")
    @Operation(summary = "Read a timeline as WebVTT subtitles")
    String getTimelineVtt(@PathVariable String name, @PathVariable UUID id) {
        return getTimeline(name, id).toWebVtt();
    }
}
