package dev.polyview.engine.descriptor;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.polyview.engine.io.ViewKind;
import java.util.List;
import java.util.Locale;

/**
 * The transform from a clip's resampled frame features to the descriptors that are fused. It comprises the steps that
 * depend on neighbouring frames or on statistics of the entire clip.
 */
public enum DescriptorType {
    /** Optical flow and edge orientations on a grid, with the other {@link VideoTerm}s if the input has them. */
    MOTION_GRID(ViewKind.VIDEO),
    /** The subject's landmarks; see {@link PoseDescriptor}. */
    POSE(ViewKind.VIDEO),
    /** Radial histograms of silhouette and optical flow; see {@link RadialDescriptor} and {@link MotionContext}. */
    RADIAL(ViewKind.VIDEO),
    /** Sensor values with velocity and motion energy; see {@link SensorContextDescriptor}. */
    SENSOR_CONTEXT(ViewKind.TABLE),
    /** Sensor values with velocity and motion energy at three time scales; see {@link MultiScaleDescriptor}. */
    MULTI_SCALE(ViewKind.TABLE),
    /** The table's values, unchanged. */
    AS_GIVEN(ViewKind.TABLE);

    private final ViewKind viewKind;

    DescriptorType(ViewKind viewKind) {
        this.viewKind = viewKind;
    }

    /** Returns the kind of view to which this descriptor applies. */
    public ViewKind viewKind() {
        return viewKind;
    }

    /** Returns the number of features that are fused. For {@link #RADIAL}, this includes the {@link MotionContext}. */
    public int countOutputFeatures(int inputFeatureCount) {
        return switch (this) {
            case SENSOR_CONTEXT -> SensorContextDescriptor.OUTPUTS_PER_INPUT_FEATURE * inputFeatureCount;
            case MULTI_SCALE ->
                MultiScaleDescriptor.countOutputsPerInput(MultiScaleDescriptor.LAGS_SECONDS) * inputFeatureCount;
            case RADIAL -> MotionContext.OUTPUT_FEATURE_COUNT;
            case MOTION_GRID, POSE -> VideoTerm.countFeatures(selectVideoTerms(inputFeatureCount));
            case AS_GIVEN -> inputFeatureCount;
        };
    }

    /** Returns the terms of the descriptor, in order. A table and {@link #RADIAL} have none. */
    public List<VideoTerm> selectVideoTerms(int inputFeatureCount) {
        return switch (this) {
            case MOTION_GRID -> VideoTerm.selectTerms(inputFeatureCount);
            case POSE -> List.of(VideoTerm.LANDMARKS);
            case RADIAL, SENSOR_CONTEXT, MULTI_SCALE, AS_GIVEN -> List.of();
        };
    }

    /** Returns whether a video view with this descriptor can read this many stored features. */
    public boolean supportsVideoFeatureCount(int featureCount) {
        return switch (this) {
            case MOTION_GRID, POSE -> selectVideoTerms(featureCount).getLast().getStoredEnd() == featureCount;
            case RADIAL -> featureCount == RadialDescriptor.FEATURE_COUNT;
            case SENSOR_CONTEXT, MULTI_SCALE, AS_GIVEN -> false;
        };
    }

    /** Applies the transform. The {@link MotionContext} of {@link #RADIAL} is learned, and is appended separately. */
    FeatureMatrix computeDescriptors(FeatureMatrix clip, double frameRate) {
        return switch (this) {
            case MOTION_GRID, POSE ->
                VideoTerm.computeDescriptors(selectVideoTerms(clip.featureCount()), clip, frameRate);
            case SENSOR_CONTEXT -> SensorContextDescriptor.computeDescriptors(clip, frameRate);
            case MULTI_SCALE ->
                MultiScaleDescriptor.computeDescriptors(clip, frameRate, MultiScaleDescriptor.LAGS_SECONDS);
            case RADIAL, AS_GIVEN -> clip;
        };
    }

    /** Returns the name that is used in the API and in stored data, such as {@code motion-grid}. */
    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
