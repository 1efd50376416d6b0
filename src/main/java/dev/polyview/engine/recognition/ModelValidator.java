package dev.polyview.engine.recognition;

import static java.util.Objects.requireNonNull;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.descriptor.FeatureMatrix;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.PersonPresence;
import dev.polyview.engine.descriptor.SequenceDescriptors;
import dev.polyview.engine.geometry.AxisGroup;
import dev.polyview.engine.io.ViewKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.RandomMatrices_FDRM;

/** Checks that the parts of an imported model have consistent shapes, by classifying random frames. */
public final class ModelValidator {
    private static final int FRAME_COUNT = 16;

    private ModelValidator() {}

    /** Throws a {@link BadInputException} that names the cause if the model cannot be used. */
    public static void validate(Model model) {
        for (InputSchema.View view : model.projection().schema().views()) {
            int featureCount = view.featureSchema().featureCount();
            if (view.featureSchema().kind() == ViewKind.VIDEO
                    && !view.descriptorType().supportsVideoFeatureCount(featureCount)) {
                throw ModelFile.createCorruptFileError("view '%s' has %d features, which %s does not support"
                        .formatted(view.name(), featureCount, view.descriptorType()));
            }
            requireValidAxisGroups(view);
        }
        Prediction prediction;
        try {
            requireValidRanges(model);
            prediction = classifyRandomFrames(model);
        } catch (RuntimeException exception) {
            throw ModelFile.createCorruptFileError("a test prediction failed with " + exception);
        }
        if (prediction.probabilities().size() != model.labels().size()
                || !prediction.probabilities().values().stream().allMatch(Double::isFinite)) {
            throw ModelFile.createCorruptFileError(
                    "a test prediction did not give a finite probability for each label");
        }
        requireValidContinuousParts(model);
    }

    private static void requireValidContinuousParts(Model model) {
        InputSchema schema = model.projection().schema();
        int labelCount = model.labels().size();
        requirePart(
                "actionStatistics",
                () -> requireNonNull(model.actionStatistics()).matches(schema, labelCount));
        requirePart("repetitionModel", () -> model.repetitionModel().matches(schema, labelCount));
        requirePart(
                "instantModel",
                () -> model.instantModel() == null || model.instantModel().matches(schema, labelCount));
    }

    /** A part with a null component does not match either. */
    private static void requirePart(String key, BooleanSupplier matches) {
        boolean isValid;
        try {
            isValid = matches.getAsBoolean();
        } catch (RuntimeException _) {
            isValid = false;
        }
        if (!isValid) {
            throw ModelFile.createCorruptFileError(key + " is null, or does not match the model's views and labels");
        }
    }

    private static void requireValidAxisGroups(InputSchema.View view) {
        int columnCount = view.featureSchema().kind() == ViewKind.TABLE ? view.usedFeatureCount() : 0;
        Set<Integer> groupedColumns = new HashSet<>();
        for (AxisGroup group : view.axisGroups()) {
            if (group == null
                    || !group.columns().stream()
                            .allMatch(column -> column >= 0 && column < columnCount && groupedColumns.add(column))) {
                throw ModelFile.createCorruptFileError(
                        "the axisGroups of view '%s' must have distinct column indices below %d"
                                .formatted(view.name(), columnCount));
            }
        }
    }

    private static void requireValidRanges(Model model) {
        if (!model.inputLimits().viewRanges().stream()
                .allMatch(range -> range.matchesSchema(model.projection().schema()))) {
            throw new IllegalArgumentException("inputLimits.viewRanges do not match the views");
        }
    }

    private static Prediction classifyRandomFrames(Model model) {
        Random random = new Random(0);
        Map<Integer, SequenceDescriptors.ViewDescriptors> tracks = new HashMap<>();
        for (InputSchema.View view : model.projection().schema().views()) {
            FMatrixRMaj frames = RandomMatrices_FDRM.rectangle(FRAME_COUNT, view.descriptorFeatureCount(), random);
            FeatureMatrix signals =
                    FeatureMatrix.ofValues(RandomMatrices_FDRM.rectangle(FRAME_COUNT, view.usedFeatureCount(), random));
            tracks.put(
                    tracks.size(),
                    new SequenceDescriptors.ViewDescriptors(
                            0,
                            FeatureMatrix.ofValues(frames),
                            view.hasSignals() ? signals : null,
                            PersonPresence.NOT_SEARCHED));
        }
        Recognizer recognizer = new Recognizer(model);
        TaskContext context = TaskContext.of(new ParallelExecutor(1));
        return recognizer
                .classify(recognizer.encode(List.of(new SequenceDescriptors(FRAME_COUNT, tracks)), context))
                .getFirst();
    }
}
