package dev.polyview.service.datasets;

import dev.polyview.engine.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Matches the actors and labels of a request to those of a dataset. */
public final class NameResolver {
    private NameResolver() {}

    public static List<String> listDistinct(List<StoredSequence> sequences, Function<StoredSequence, String> property) {
        return sequences.stream().map(property).distinct().sorted().toList();
    }

    /**
     * Returns the existing spelling of each requested name. {@code field} names the request field in the error
     * message.
     */
    public static List<String> resolveNames(
            String field, List<String> requestedNames, List<String> existingNames, UnaryOperator<String> normalize) {
        Map<String, String> spellings =
                existingNames.stream().collect(Collectors.toMap(normalize, Function.identity()));
        List<String> resolved = new ArrayList<>();
        for (String name : requestedNames) {
            String spelling = spellings.get(normalize.apply(name));
            if (spelling == null) {
                throw new BadInputException(
                        "%s contains '%s', but the dataset has only %s", field, name, existingNames);
            }
            resolved.add(spelling);
        }
        return resolved;
    }
}
