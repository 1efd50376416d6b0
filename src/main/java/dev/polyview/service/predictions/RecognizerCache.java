package dev.polyview.service.predictions;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.polyview.engine.recognition.Recognizer;
import dev.polyview.service.models.ModelFileService;
import dev.polyview.service.models.ModelVersion;
import org.springframework.stereotype.Component;

/** Caches the recognizers of recently used models, by file hash. */
@Component
public class RecognizerCache {
    private static final int MAX_CACHED_MODELS = 32;

    private final ModelFileService modelFiles;
    private final Cache<String, Recognizer> byFileHash =
            Caffeine.newBuilder().maximumSize(MAX_CACHED_MODELS).softValues().build();

    RecognizerCache(ModelFileService modelFiles) {
        this.modelFiles = modelFiles;
    }

    public Recognizer getRecognizer(ModelVersion model) {
        return byFileHash.get(model.fileHash(), hash -> new Recognizer(modelFiles.loadModel(model.reference(), hash)));
    }
}
