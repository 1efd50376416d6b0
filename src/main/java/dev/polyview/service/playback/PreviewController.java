package dev.polyview.service.playback;

import dev.polyview.service.security.Caller;
import dev.polyview.service.web.BinaryResponse;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/v1/datasets/{name}")
@Tag(name = "Datasets")
class PreviewController {

    private final PreviewService previewService;

    PreviewController(PreviewService previewService) {
        this.previewService = previewService;
    }

    @GetMapping("/preview")
    @Operation(summary = "Read the person's bounding box and landmarks in each frame of a clip")
    Preview getPreview(@PathVariable String name, @RequestParam String sequence, @RequestParam String view) {
        return previewService.getPreview(Caller.current(), name, sequence, view);
    }

    @GetMapping(path = "/preview.png", produces = MediaType.IMAGE_PNG_VALUE)
    @Operation(
            summary = "Draw the tracked person on eight frames of a clip",
            description = "The skeleton is cyan, the bounding box is green, and the crop window is amber.")
    @BinaryResponse
    byte[] getPreviewImage(@PathVariable String name, @RequestParam String sequence, @RequestParam String view) {
        return previewService.renderMontage(Caller.current(), name, sequence, view);
    }
}
