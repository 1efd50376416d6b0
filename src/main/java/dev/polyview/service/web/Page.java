package dev.polyview.service.web;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One page of a list. */
public record Page<T>(
        List<T> items,

        @Schema(description = "The pageToken of the next page, or null on the last page") @Nullable
        String nextPageToken) {}
