package dev.polyview.engine.recognition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.descriptor.DescriptorType;
import dev.polyview.engine.fusion.FusionSettings;
import dev.polyview.engine.hcrf.HcrfSettings;
import java.util.Collection;
import java.util.Collections;
import java.util.NavigableSet;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * All settings of the training pipeline. Results store the whole recipe, so changing a preset does not affect them.
 *
 * @param preset the preset that supplied the defaults
 * @param descriptors the views to use, each with its descriptor
 * @param maskedViews the views whose radial descriptor takes its silhouettes from the user's masks
 * @param maxFrameCount if not null, longer sequences are subsampled to this length for fusion and the HCRF
 * @param randomUnitCount the size of each per-view classifier's random feature map; 0 disables those classifiers
 * @param statedRates the frames per second of views whose training files have no timestamps
 */
public record Recipe(
        @JsonProperty("preset") Preset preset,
        @JsonProperty("descriptors") SortedMap<String, DescriptorType> descriptors,
        @JsonProperty("maskedViews") NavigableSet<String> maskedViews,
        @JsonProperty("frames") @Nullable Integer maxFrameCount,
        @JsonProperty("fusion") FusionSettings fusion,
        @JsonProperty("classifier") HcrfSettings classifier,
        @JsonProperty("detectors") int randomUnitCount,
        @JsonProperty("rates") SortedMap<String, Double> statedRates) {

    public Recipe {
        descriptors = Collections.unmodifiableSortedMap(new TreeMap<>(descriptors));
        maskedViews = Collections.unmodifiableNavigableSet(new TreeSet<>(maskedViews));
        // Stored reports of earlier releases lack the key.
        statedRates = Collections.unmodifiableSortedMap(
                new TreeMap<>(requireNonNullElse(statedRates, Collections.emptySortedMap())));
    }

    public Recipe withOnlyViews(Collection<String> views) {
        SortedMap<String, DescriptorType> selected = new TreeMap<>(descriptors);
        selected.keySet().retainAll(views);
        SortedMap<String, Double> selectedRates = new TreeMap<>(statedRates);
        selectedRates.keySet().retainAll(views);
        return new Recipe(
                        preset,
                        selected,
                        maskedViews,
                        maxFrameCount,
                        fusion,
                        classifier,
                        randomUnitCount,
                        selectedRates)
                .withMaskedViews(maskedViews.stream().filter(views::contains).toList());
    }

    public Recipe withMaskedViews(Collection<String> views) {
        return new Recipe(
                preset,
                descriptors,
                new TreeSet<>(views),
                maxFrameCount,
                fusion,
                classifier,
                randomUnitCount,
                statedRates);
    }
}
