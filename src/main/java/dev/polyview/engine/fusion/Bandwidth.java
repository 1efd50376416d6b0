package dev.polyview.engine.fusion;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * The sigma of the kernel {@code exp(-|x - z|^2 / sigma^2)}.
 *
 * @param relative whether it is a multiple of the median distance between the view's frames
 */
public record Bandwidth(
        @JsonProperty("sigma") double sigma,
        @JsonProperty("relative") boolean relative) {
    public static final Bandwidth DEFAULT = new Bandwidth(Math.sqrt(2), true);
}
