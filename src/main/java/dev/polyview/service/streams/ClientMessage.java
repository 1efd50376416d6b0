package dev.polyview.service.streams;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.polyview.engine.BadInputException;
import java.io.Reader;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.json.JsonMapper;

/** A message from a stream's client, as parsed. {@link StreamInput} validates its fields. */
sealed interface ClientMessage {
    enum Type {
        START,
        FRAMES,
        IMAGE,
        END;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    Type type();

    record Start(Type type, @Nullable String key, @Nullable Map<String, @Nullable View> views)
            implements ClientMessage {
        record View(@Nullable Double rate, @Nullable List<@Nullable String> columns) {}

        /** Omits the key, so that it cannot reach a log. */
        @Override
        public String toString() {
            return type.toString();
        }
    }

    record Frames(
            Type type,
            @Nullable String view,

            @JsonDeserialize(contentUsing = NumbersDeserializer.class) @Nullable
            List<double @Nullable []> frames,

            @Nullable List<@Nullable Double> seconds)
            implements ClientMessage {}

    record Image(
            Type type,
            @Nullable String view,
            @Nullable Double seconds,
            @Nullable String contentBase64) implements ClientMessage {}

    record End(Type type) implements ClientMessage {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Envelope(@Nullable Type type) {}

    /** Reads a list of numbers without boxing them. As in a table, null and non-finite values are missing. */
    final class NumbersDeserializer extends ValueDeserializer<double[]> {
        @Override
        public double[] deserialize(JsonParser parser, DeserializationContext context) {
            if (!parser.isExpectedStartArrayToken()) {
                throw MismatchedInputException.from(parser, double[].class, "expected a list");
            }
            DoubleStream.Builder values = DoubleStream.builder();
            for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
                boolean isNull = parser.hasToken(JsonToken.VALUE_NULL);
                if (!isNull && !parser.currentToken().isNumeric()) {
                    throw MismatchedInputException.from(parser, Double.class, "expected a number")
                            .prependPath(new JacksonException.Reference(double[].class, index));
                }
                values.add(isNull || !Double.isFinite(parser.getDoubleValue()) ? Double.NaN : parser.getDoubleValue());
            }
            return values.build().toArray();
        }
    }

    /** Reads {@code text} twice, because Jackson's polymorphism would buffer every token that precedes the type. */
    static ClientMessage parse(JsonMapper json, CharSequence text) {
        Envelope envelope = json.readValue(Reader.of(text), Envelope.class);
        if (envelope == null || envelope.type() == null) {
            throw new BadInputException("type must be one of %s", List.of(Type.values()));
        }
        Class<? extends ClientMessage> messageClass = switch (envelope.type()) {
            case START -> Start.class;
            case FRAMES -> Frames.class;
            case IMAGE -> Image.class;
            case END -> End.class;
        };
        return json.readValue(Reader.of(text), messageClass);
    }
}
