package dev.polyview.service.recordings;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.DescriptorType;
import dev.polyview.engine.descriptor.FeatureExtractor;
import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.recognition.ExtractionMemory;
import dev.polyview.engine.recognition.Recipe;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.service.config.TaskMemory;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A view's uploaded file and annotations, as temporary files.
 *
 * @param location identifies the file in error messages
 */
public record UploadedView(
        String view, MediaFile file, PersonAnnotations annotations, TimeRange range, String location) {
    static UploadedView of(String view, MediaFile file, PersonAnnotations annotations, TimeRange range) {
        return new UploadedView(view, file, annotations, range, "view '%s' (%s)".formatted(view, file.name()));
    }

    /** Returns the temporary paths of the file, its mask and its boxes. */
    public Stream<Path> paths() {
        return Stream.of(
                        file,
                        annotations.mask() == null ? null : annotations.mask().file(),
                        annotations.boxes())
                .flatMap(Stream::ofNullable)
                .map(MediaFile::path);
    }

    /** Estimates the memory to extract the file. {@code memory} is used to inspect it. */
    public ExtractionMemory estimateMemory(TaskMemory memory) {
        memory.require(ExtractionMemory.estimateProbeBytes(file));
        return ExtractionMemory.of(file, annotations);
    }

    /** Extracts the features that the recipe's descriptor needs, without storing them. */
    public Clip toClip(Recipe recipe, TaskContext context) {
        try {
            boolean masked = recipe.maskedViews().contains(view);
            if (masked && annotations.mask() == null) {
                throw new BadInputException("the model was trained with masks, so '%s:mask' is required", view);
            }
            return new Clip(
                    recipe.descriptors().get(view) == DescriptorType.RADIAL
                            ? FeatureExtractor.extractRadial(
                                    file,
                                    masked ? annotations : new PersonAnnotations(null, annotations.boxes()),
                                    context)
                            : FeatureExtractor.extract(file, annotations, context),
                    range);
        } catch (BadInputException exception) {
            throw exception.withLocation(location);
        }
    }
}
