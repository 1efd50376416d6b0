package dev.polyview.service.playback;

import dev.polyview.service.security.Caller;
import dev.polyview.service.security.RequiresScope;
import dev.polyview.service.security.Scope;
import dev.polyview.service.storage.TempFiles;
import dev.polyview.service.web.BinaryResponse;
import dev.polyview.service.web.UploadBody;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Datasets")
class PlaybackController {
    private static final String MP4 = "video/mp4";

    private final PlaybackService playbackService;

    PlaybackController(PlaybackService playbackService) {
        this.playbackService = playbackService;
    }

    @GetMapping("/v1/datasets/{name}/playback")
    @Operation(summary = "Read a sequence with its views' time ranges and sensor values")
    Playback getPlayback(@PathVariable String name, @RequestParam String sequence) {
        return playbackService.getPlayback(Caller.current(), name, sequence);
    }

    @GetMapping(path = "/v1/datasets/{name}/playback.mp4", produces = MP4)
    @BinaryResponse
    @Operation(summary = "Read one view of a sequence as MP4")
    void getPlaybackVideo(
            @PathVariable String name,
            @RequestParam String sequence,
            @RequestParam String view,
            HttpServletResponse response)
            throws IOException {
        try (TempFiles tempFiles = new TempFiles()) {
            sendVideo(
                    playbackService.transcodeStoredVideo(Caller.current(), name, sequence, view, tempFiles), response);
        }
    }

    @PostMapping(path = "/v1/playback.mp4", consumes = MediaType.APPLICATION_OCTET_STREAM_VALUE, produces = MP4)
    @RequiresScope(value = Scope.PREDICT, audited = false)
    @BinaryResponse
    @Operation(
            summary = "Transcode a video to MP4 for browsers",
            description = "Neither file is stored.",
            requestBody =
                    @RequestBody(
                            required = true,
                            content = @Content(schema = @Schema(type = "string", format = "binary"))))
    void convertVideo(
            @Parameter(example = "take.mov") @RequestParam String fileName,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        try (TempFiles tempFiles = new TempFiles()) {
            sendVideo(playbackService.transcodeUpload(UploadBody.of(request), fileName, tempFiles), response);
        }
    }

    private static void sendVideo(Path video, HttpServletResponse response) throws IOException {
        response.setContentType(MP4);
        response.setContentLengthLong(Files.size(video));
        Files.copy(video, response.getOutputStream());
    }
}
