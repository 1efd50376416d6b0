package dev.polyview.service.web;

import dev.polyview.engine.BadInputException;
import dev.polyview.service.errors.Problem;
import java.util.Arrays;
import java.util.Collection;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.util.ClassUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** Describes Jackson's errors in terms of API fields, without Java class names. */
public final class JsonErrorMapper {
    private JsonErrorMapper() {}

    /** {@code documentName} is the name of the JSON document in messages, such as "the body". */
    public static Problem toProblem(JacksonException exception, String documentName) {
        String field = formatFieldPath(exception, documentName);
        if (exception.getCause() instanceof BadInputException badInputException) {
            return Problem.from(badInputException.withLocation(field));
        }
        return switch (exception) {
            case UnrecognizedPropertyException unknownPropertyException ->
                Problem.from(new BadInputException(
                        "%s is not a known field; expected one of %s",
                        field,
                        unknownPropertyException.getKnownPropertyIds().stream()
                                .map(String::valueOf)
                                .sorted()
                                .toList()));
            case MismatchedInputException mismatchException ->
                Problem.from(
                        new BadInputException("%s must be %s", field, describeType(mismatchException.getTargetType())));
            case InputCoercionException _ -> Problem.from(new BadInputException("%s is out of range", field));
            // The pattern removes Jackson's reference to one of its Java methods.
            case StreamConstraintsException constraintException ->
                Problem.of(
                        HttpStatus.CONTENT_TOO_LARGE,
                        constraintException.getOriginalMessage().replaceAll(", from `.*`", ""));
            default ->
                Problem.of(
                        HttpStatus.BAD_REQUEST, documentName + " is not valid JSON: " + exception.getOriginalMessage());
        };
    }

    private static String formatFieldPath(JacksonException exception, String documentName) {
        String path = exception.getPath().stream()
                .map(reference -> reference.getPropertyName() == null
                        ? "[" + reference.getIndex() + "]"
                        : "." + reference.getPropertyName())
                .collect(Collectors.joining());
        return path.isEmpty() ? documentName : path.replaceFirst("^\\.", "");
    }

    static String describeType(@Nullable Class<?> target) {
        Class<?> type = target == null ? Object.class : ClassUtils.resolvePrimitiveIfNecessary(target);
        if (type.isEnum()) {
            return "one of " + Arrays.toString(type.getEnumConstants());
        }
        if (Number.class.isAssignableFrom(type)) {
            return type == Double.class ? "a number" : "an integer";
        }
        if (type == String.class || type == byte[].class) {
            return type == String.class ? "a string" : "a Base64 string";
        }
        if (type == Boolean.class) {
            return "true or false";
        }
        return type.isArray() || Collection.class.isAssignableFrom(type) ? "a list" : "an object";
    }
}
