package dev.polyview.service.recipes;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.polyview.engine.BadInputException;
import dev.polyview.engine.descriptor.DescriptorType;
import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The {@code descriptor} field of a recipe request: one name for all views of its kind, or an object with a name for
 * each view.
 */
record DescriptorOverride(@Nullable DescriptorType forAll, Map<String, DescriptorType> byView) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static DescriptorOverride of(Object json) {
        if (json instanceof Map<?, ?> names) {
            Map<String, DescriptorType> byView = new TreeMap<>();
            names.forEach((view, name) -> byView.put(view.toString(), parseDescriptor(name)));
            return new DescriptorOverride(null, byView);
        }
        return new DescriptorOverride(parseDescriptor(json), Map.of());
    }

    void applyTo(SortedMap<String, DescriptorType> descriptors) {
        if (forAll != null) {
            if (descriptors.values().stream().noneMatch(current -> current.viewKind() == forAll.viewKind())) {
                throw new BadInputException(
                        "recipe.descriptor: %s is for %s views, and there are none", forAll, forAll.viewKind());
            }
            descriptors.replaceAll((_, current) -> current.viewKind() == forAll.viewKind() ? forAll : current);
        }
        RecipeResolver.requireKnownViews("recipe.descriptor", byView.keySet(), descriptors.keySet());
        byView.forEach((view, requested) -> {
            DescriptorType current = descriptors.put(view, requested);
            if (current != null && current.viewKind() != requested.viewKind()) {
                throw new BadInputException(
                        "recipe.descriptor: %s is for %s views, but '%s' is a %s view",
                        requested, requested.viewKind(), view, current.viewKind());
            }
        });
    }

    private static DescriptorType parseDescriptor(@Nullable Object name) {
        return Arrays.stream(DescriptorType.values())
                .filter(descriptor -> descriptor.toString().equals(name))
                .findAny()
                .orElseThrow(() ->
                        new BadInputException("'%s' is not one of %s", name, Arrays.toString(DescriptorType.values())));
    }
}
