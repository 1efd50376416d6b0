package dev.polyview.service.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.polyview.engine.BadInputException;
import dev.polyview.service.naming.NameRules;
import io.swagger.v3.oas.annotations.Parameter;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;

/** The parameters of keyset pagination. A token encodes the sort key of the previous page's last item. */
public record PageParameters(
        @Parameter(description = "Defaults to 100") @Min(1) @Max(1000) @Nullable
        Integer pageSize,

        @Parameter(description = "The nextPageToken of the previous page") @Nullable
        String pageToken) {
    private static final int DEFAULT_SIZE = 100;

    /** Returns the page size plus one. The extra row shows whether another page follows. */
    public Limit queryLimit() {
        return Limit.of(resolvePageSize() + 1);
    }

    /** Returns the exclusive lower bound for a list sorted by name. */
    public String afterName() {
        return decodeToken("", Function.identity());
    }

    /** Returns the exclusive upper bound for a list sorted newest first. */
    public long beforePosition() {
        return decodeToken(Long.MAX_VALUE, Long::valueOf);
    }

    public <R, T> Page<T> toPage(List<R> rows, Function<R, Object> getKey, Function<R, T> toItem) {
        String token = rows.size() <= resolvePageSize()
                ? null
                : Base64.getUrlEncoder()
                        .withoutPadding()
                        .encodeToString(getKey.apply(rows.get(resolvePageSize() - 1))
                                .toString()
                                .getBytes(UTF_8));
        return new Page<>(rows.stream().limit(resolvePageSize()).map(toItem).toList(), token);
    }

    private int resolvePageSize() {
        return pageSize == null ? DEFAULT_SIZE : pageSize;
    }

    private <K> K decodeToken(K firstPageKey, Function<String, K> parse) {
        if (pageToken == null || pageToken.isEmpty()) {
            return firstPageKey;
        }
        try {
            return parse.apply(NameRules.validateName(
                    "pageToken", new String(Base64.getUrlDecoder().decode(pageToken), UTF_8)));
        } catch (IllegalArgumentException | BadInputException _) {
            throw new BadInputException("pageToken is invalid; send the nextPageToken of the same list");
        }
    }
}
