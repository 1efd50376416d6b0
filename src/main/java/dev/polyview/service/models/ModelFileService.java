package dev.polyview.service.models;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.ModelFile;
import dev.polyview.engine.recognition.ModelValidator;
import dev.polyview.engine.recognition.Projection;
import dev.polyview.service.config.HeapLimits;
import dev.polyview.service.errors.NotFoundException;
import dev.polyview.service.naming.NameRules;
import dev.polyview.service.security.Caller;
import dev.polyview.service.storage.BlobContent;
import dev.polyview.service.storage.BlobStore;
import dev.polyview.service.storage.TempFiles;
import dev.polyview.service.web.IdempotencyService;
import dev.polyview.service.web.IdempotencyToken;
import dev.polyview.service.web.UploadBody;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.stereotype.Service;

/** Reads, exports and imports model files, within the size limit of {@link HeapLimits#modelFileBytes}. */
@Service
public class ModelFileService {
    private final ModelRegistry registry;
    private final BlobStore blobs;
    private final IdempotencyService idempotency;
    private final HeapLimits heapLimits;

    ModelFileService(ModelRegistry registry, BlobStore blobs, IdempotencyService idempotency, HeapLimits heapLimits) {
        this.registry = registry;
        this.blobs = blobs;
        this.idempotency = idempotency;
        this.heapLimits = heapLimits;
    }

    record ExportedFile(String fileName, ByteArrayResource content) {}

    public Model loadModel(String reference, String fileHash) {
        return ModelFile.read(readBytes(reference, fileHash), ModelArtifact.class, heapLimits.modelFileBytes())
                .model();
    }

    BlobContent serializeModel(ModelArtifact artifact) {
        BlobContent file = BlobContent.of(ModelFile.write(artifact));
        if (file.size() > heapLimits.modelFileBytes()) {
            throw new BadInputException(
                    "the model's size of %d MB exceeds the maximum of %d MB; use fewer views, landmarks or detectors",
                    file.size() >> 20, heapLimits.modelFileBytes() >> 20);
        }
        return file;
    }

    ExportedFile exportModel(Caller caller, String reference) {
        ModelVersion model = registry.resolveModel(caller, reference);
        return new ExportedFile(
                model.name() + "-" + model.version() + ".zip",
                new ByteArrayResource(readBytes(reference, model.fileHash())));
    }

    ModelDescription importModel(Caller caller, IdempotencyToken token, String name, UploadBody body)
            throws IOException {
        caller.requireModelAccess(name);
        if (!name.matches(NameRules.RESOURCE_NAME_PATTERN)) {
            throw new BadInputException("model name '%s' %s", name, NameRules.RESOURCE_NAME_MESSAGE);
        }
        try (TempFiles tempFiles = new TempFiles()) {
            return registerFile(
                    caller,
                    token,
                    name,
                    body.copyTo(tempFiles, heapLimits.modelFileBytes(), "a larger heap allows up to 1 GB"));
        }
    }

    /** Synchronized, because each file is held in memory completely. */
    private synchronized ModelDescription registerFile(Caller caller, IdempotencyToken token, String name, Path path)
            throws IOException {
        ModelArtifact artifact =
                ModelFile.read(Files.readAllBytes(path), ModelArtifact.class, heapLimits.modelFileBytes());
        validateArtifact(artifact);
        BlobContent file = BlobContent.of(path);
        return idempotency.executeOnce(
                token,
                file.hash(),
                ModelDescription.class,
                () -> registry.register(name, artifact, file, caller.name()));
    }

    /** An imported file is untrusted: any value may be null or inconsistent with the others. */
    private static void validateArtifact(ModelArtifact artifact) {
        ModelValidator.validate(artifact.model());
        try {
            Stream.concat(
                            artifact.model().labels().stream(),
                            artifact.model().projection().schema().viewNames().stream())
                    .forEach(name -> NameRules.validateName("a label or view", name));
            Stream.of(
                            artifact.provenance().trainedAt(),
                            artifact.source().dataset(),
                            artifact.recipe(),
                            artifact.warnings(),
                            artifact.computeLineage())
                    .forEach(Objects::requireNonNull);
        } catch (RuntimeException exception) {
            throw ModelFile.createCorruptFileError(
                    exception instanceof BadInputException
                            ? String.valueOf(exception.getMessage())
                            : "a required metadata value is null");
        }
    }

    private byte[] readBytes(String reference, String fileHash) {
        return blobs.read(fileHash).orElseThrow(() -> new NotFoundException("model", reference));
    }

    Projection loadProjection(String fileHash) {
        return ModelFile.read(blobs.read(fileHash).orElseThrow(), Projection.class, heapLimits.modelFileBytes());
    }
}
