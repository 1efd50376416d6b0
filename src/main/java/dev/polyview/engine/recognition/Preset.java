package dev.polyview.engine.recognition;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.polyview.engine.descriptor.DescriptorType;
import dev.polyview.engine.fusion.Bandwidth;
import dev.polyview.engine.fusion.FusionMethod;
import dev.polyview.engine.fusion.FusionSettings;
import dev.polyview.engine.hcrf.HcrfSettings;
import dev.polyview.engine.hcrf.OptimizerType;
import dev.polyview.engine.io.ViewKind;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** A named set of recipe settings. */
public enum Preset {
    DEFAULT(FusionMethod.KCCA, false),
    CCA(FusionMethod.CCA, false),
    KCCA(FusionMethod.KCCA, false),
    PAPER_PCA(FusionMethod.PCA, true),
    PAPER_CCA(FusionMethod.CCA, true),
    PAPER_KCCA(FusionMethod.KCCA, true);

    /**
     * The paper states no value. Bach and Jordan's 0.002 suits a narrow kernel, and suppresses most directions of this
     * wide one.
     */
    private static final double PAPER_KAPPA = 2e-5;

    private static final int DEFAULT_RANDOM_UNIT_COUNT = 512;

    // With per-view classifiers, a larger fusion and HCRF cost time without improving accuracy.
    private static final int DEFAULT_FRAME_COUNT = 12;
    private static final FusionSettings DEFAULT_FUSION =
            new FusionSettings(FusionMethod.KCCA, 32, 0.1, null, 48, Bandwidth.DEFAULT);
    private static final HcrfSettings DEFAULT_HCRF = HcrfSettings.builder(OptimizerType.ADAM)
            .privateStateCount(3)
            .epochCount(4)
            .minStepCount(80)
            .learningRate(0.04)
            .build();

    private final FusionMethod method;
    private final boolean followsPaper;

    Preset(FusionMethod method, boolean followsPaper) {
        this.method = method;
        this.followsPaper = followsPaper;
    }

    public Recipe createRecipe(Map<String, ViewKind> kindsByView) {
        SortedMap<String, DescriptorType> descriptors = new TreeMap<>();
        kindsByView.forEach((view, kind) -> descriptors.put(view, selectDescriptor(kind)));
        if (this == DEFAULT) {
            return new Recipe(
                    this,
                    descriptors,
                    new TreeSet<>(),
                    DEFAULT_FRAME_COUNT,
                    DEFAULT_FUSION,
                    DEFAULT_HCRF,
                    DEFAULT_RANDOM_UNIT_COUNT,
                    new TreeMap<>());
        }
        FusionSettings fusion =
                new FusionSettings(method, 150, 0.1, this == PAPER_KCCA ? PAPER_KAPPA : null, 400, Bandwidth.DEFAULT);
        return new Recipe(
                this,
                descriptors,
                new TreeSet<>(),
                null,
                fusion,
                (followsPaper ? OptimizerType.SGD : OptimizerType.ADAM).defaultSettings(),
                0,
                new TreeMap<>());
    }

    private DescriptorType selectDescriptor(ViewKind kind) {
        return switch (kind) {
            case VIDEO -> followsPaper ? DescriptorType.RADIAL : DescriptorType.MOTION_GRID;
            case TABLE ->
                followsPaper
                        ? DescriptorType.AS_GIVEN
                        : this == DEFAULT ? DescriptorType.MULTI_SCALE : DescriptorType.SENSOR_CONTEXT;
        };
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
