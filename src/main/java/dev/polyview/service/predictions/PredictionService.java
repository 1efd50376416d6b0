package dev.polyview.service.predictions;

import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.recognition.InferenceMemory;
import dev.polyview.engine.recognition.Prediction;
import dev.polyview.engine.recognition.Recognizer;
import dev.polyview.service.config.RequestExecutor;
import dev.polyview.service.config.ResourceConfiguration;
import dev.polyview.service.config.TaskMemory;
import dev.polyview.service.models.ModelRegistry;
import dev.polyview.service.models.ModelVersion;
import dev.polyview.service.recordings.UploadedViews;
import dev.polyview.service.security.Caller;
import dev.polyview.service.storage.TempFiles;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Service;

/** Classifies one sequence within the request, so a prediction never queues behind a job. It stores no files. */
@Service
class PredictionService {
    private final ModelRegistry registry;
    private final RecognizerCache recognizers;
    private final MeterRegistry meters;
    private final RequestExecutor executor;

    PredictionService(
            ModelRegistry registry,
            RecognizerCache recognizers,
            MeterRegistry meters,
            @Qualifier(ResourceConfiguration.PREDICTIONS) RequestExecutor executor) {
        this.registry = registry;
        this.recognizers = recognizers;
        this.meters = meters;
        this.executor = executor;
    }

    /** Calls {@code bodyParser} after the access check, but without a permit, because it reads from the network. */
    PredictionResponse predict(
            Caller caller, String reference, boolean includeStates, Function<TempFiles, UploadedViews> bodyParser) {
        ModelVersion model = registry.resolveModel(caller, reference);
        // The version may lose its alias and be deleted while the body is read.
        Recognizer recognizer = recognizers.getRecognizer(model);
        try (TempFiles tempFiles = new TempFiles()) {
            UploadedViews upload = bodyParser.apply(tempFiles);
            upload.requireOnlyFields("states");
            return executor.execute(
                    (context, memory) -> classify(model, recognizer, upload, includeStates, memory, context));
        }
    }

    private PredictionResponse classify(
            ModelVersion model,
            Recognizer recognizer,
            UploadedViews upload,
            boolean includeStates,
            TaskMemory memory,
            TaskContext context) {
        recognizer.requireKnownViews(upload.views());
        Map<String, Clip> clips = upload.toClips(recognizer.model(), memory, context);
        memory.require(InferenceMemory.estimatePredictionBytes(recognizer.model(), clips));
        if (!includeStates) {
            return createResponse(model, clips, recognizer.predict(clips, context), /* states= */ null);
        }
        Recognizer.PredictionWithStates result = recognizer.predictWithStates(clips, context);
        return createResponse(model, clips, result.prediction(), result.states());
    }

    private PredictionResponse createResponse(
            ModelVersion model, Map<String, Clip> clips, Prediction prediction, @Nullable List<Integer> states) {
        // Both counters are registered, so that the fraction of unknown predictions is defined from the first one.
        for (boolean unknown : List.of(false, true)) {
            meters.counter("polyview.predictions", "model", model.name(), "unknown", String.valueOf(unknown))
                    .increment(unknown == prediction.unknown() ? 1 : 0);
        }
        return PredictionResponse.of(model, clips, prediction, states);
    }
}
