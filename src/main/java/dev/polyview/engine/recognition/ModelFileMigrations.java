package dev.polyview.engine.recognition;

import dev.polyview.engine.repetition.RepetitionModel;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Upgrades the JSON tree of a released model file to the current format. Keys are addressed by path, because users'
 * view and tag names are also keys. The values here are those of the releases, and must not follow later defaults.
 */
final class ModelFileMigrations {
    private static final int FORMAT_2_EXTRACTOR_VERSION = 1;
    private static final double FORMAT_2_UNKNOWN_THRESHOLD = 0.5;
    private static final double FORMAT_2_HCRF_WEIGHT = 0.05;
    private static final int FORMAT_2_POOLED_FRAME_COUNT = 32;
    private static final String FORMAT_2_ENSEMBLE_SETTINGS = """
            {"minRelativeReliability": 0.1, "faultPriorOdds": 0.1, "inlierMidpoint": 2,
             "inlierExponent": 6, "maxInverseTemperature": 100, "temperatureSteps": 12,
             "falseAlarmRate": 0.03, "minNoveltyScore": 0.1, "novelPriorOdds": 0.02,
             "novelDensityShape": 0.2, "labelSpreadWeight": 0, "stackingScale": 0,
             "jointPriorWeight": 0, "errorRateScale": 2,             "hcrfProbabilityFloor": 1e-3}""";

    private ModelFileMigrations() {}

    /** Modifies {@code content} in place. It is a model with its metadata, or a stored projection. */
    static void migrate(JsonNode content, int format) {
        boolean isModel = content.has("model");
        JsonNode projection = isModel ? content.required("model").required("projection") : content;
        if (format < 2) {
            for (JsonNode recipeOwner : List.of(content, projection)) {
                recipeOwner.required("recipe").required("classifier").asObject().putNull("privateStates");
            }
        }
        if (format < 3) {
            List.of(content, projection)
                    .forEach(recipeOwner ->
                            recipeOwner.required("recipe").asObject().putObject("rates"));
            migrateProjectionToFormat3(projection.asObject());
            if (isModel) {
                migrateModelToFormat3(content.required("model").asObject());
            }
        }
    }

    private static void migrateProjectionToFormat3(ObjectNode projection) {
        projection.put("extractorVersion", FORMAT_2_EXTRACTOR_VERSION);
        projection.required("layout").required("views").forEach(view -> {
            view.asObject().putArray("ignoredColumns");
            view.asObject().putArray("axisGroups");
        });
        renameKey(projection, "recordings", "recordingHashes");
        renameKey(projection, "contexts", "motionContexts");
        for (JsonNode viewProjection : renameKey(projection.required("fusion"), "maps", "viewProjections")) {
            renameKey(viewProjection, "view", "viewIndex");
            renameKey(viewProjection, "scaling", "standardizer");
        }
    }

    private static void migrateModelToFormat3(ObjectNode model) {
        model.remove("settings");
        model.putArray("personViews");
        model.putNull("instantModel");
        model.set("repetitionModel", JsonMapper.shared().valueToTree(RepetitionModel.NONE));
        model.put("hcrfWeight", FORMAT_2_HCRF_WEIGHT);
        model.putObject("inputLimits").put("minFrameCount", 0).putArray("viewRanges");
        model.put("unknownThreshold", FORMAT_2_UNKNOWN_THRESHOLD);
        renameKey(model, "recordings", "recordingHashes");
        for (JsonNode label : renameKey(model, "pace", "actionStatistics").path("labels")) {
            label.asObject().remove(List.of("shortestSeconds", "longestSeconds"));
            renameKey(label, "usualSeconds", "medianSeconds");
            renameKey(label, "quietest", "minActivityByView");
        }
        if (renameKey(model, "evidence", "viewEnsemble") instanceof ObjectNode ensemble) {
            ensemble.set("settings", JsonMapper.shared().readTree(FORMAT_2_ENSEMBLE_SETTINGS));
            ensemble.putNull("jointTerm");
            renameKey(ensemble, "labels", "calibrationLabels");
            renameKey(ensemble, "witnesses", "viewClassifiers")
                    .forEach(ModelFileMigrations::migrateViewClassifierToFormat3);
        }
    }

    private static void migrateViewClassifierToFormat3(JsonNode classifier) {
        renameKey(classifier, "view", "viewIndex");
        renameKey(classifier, "skill", "heldOutMargin");
        renameKey(classifier, "sharpness", "inverseTemperature");
        renameKey(classifier, "heldOut", "heldOutScores");

        JsonNode featureMap = renameKey(classifier, "detectors", "featureMap");
        renameKey(featureMap, "scaling", "standardizer");
        renameKey(featureMap, "mirrors", "mirrorAugmented");
        renameKey(featureMap, "ends", "tapEndOffsets");
        ArrayNode tapLags = featureMap.asObject().putArray("tapLags");
        renameKey(featureMap, "features", "featureIndices").forEach(_ -> tapLags.add(0));
        featureMap
                .asObject()
                .putNull("signalExpansion")
                .putObject("pooling")
                .put("frameCount", FORMAT_2_POOLED_FRAME_COUNT)
                .put("motionFeatureCount", 0)
                .putArray("methods")
                .add("thirds");
        classifier.asObject().putNull("termNormalizer");

        JsonNode anomalyDetector = renameKey(classifier, "habits", "anomalyDetector");
        renameKey(anomalyDetector, "scaling", "standardizer");
        renameKey(anomalyDetector, "signs", "referenceStatistics");
        renameKey(anomalyDetector, "units", "statisticScales");
        renameKey(anomalyDetector, "usualDistance", "distanceThreshold");
    }

    /** Returns the key's value. */
    private static JsonNode renameKey(JsonNode parent, String oldKey, String newKey) {
        JsonNode value = parent.required(oldKey);
        parent.asObject().set(newKey, value).remove(oldKey);
        return value;
    }
}
