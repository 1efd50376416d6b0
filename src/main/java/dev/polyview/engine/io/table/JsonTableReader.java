package dev.polyview.engine.io.table;

import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.EntrySelector;
import dev.polyview.engine.io.FileSignature;
import dev.polyview.engine.io.FrameArchive;
import dev.polyview.engine.io.MessageText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads a table from JSON with a streaming parser. The supported layouts are an array of frames, at the top level or in
 * an object; an object with one property for each frame or each column; JSON Lines; and an archive with one file for
 * each frame.
 */
final class JsonTableReader {
    private static final long MAX_FILE_BYTES = 1L << 30;
    private static final String FORMAT_HINT =
            "expected JSON such as {\"columns\": [\"x\", \"y\"], \"frames\": [[0.1, 0.5], [0.2, null]]}"
                    + " or [{\"x\": 0.1}, {\"x\": 0.2}]";
    private static final Set<String> FRAME_ARRAY_NAMES = Set.of("frames", "data");
    private static final ObjectReader JSON = JsonMapper.shared()
            .reader()
            .withFeatures(
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS);

    private JsonTableBuilder frameBuilder = new JsonTableBuilder();

    /** Collects the properties that hold one column each. It is used only if no frames are found. */
    private final JsonTableBuilder columnBuilder = new JsonTableBuilder();

    private final List<String> declaredNames = new ArrayList<>();

    /** The arrays that can hold the frames, but whose names are not in {@link #FRAME_ARRAY_NAMES}. */
    private final List<String> candidateArrayNames = new ArrayList<>();

    private boolean hasExplicitFrameArray;

    private JsonTableReader() {}

    static RawTable read(Path file) throws IOException {
        FileSignature.TEXT.rejectMismatch(file);
        if (Files.size(file) > MAX_FILE_BYTES) {
            throw new BadInputException(
                    "file size %,d bytes exceeds the maximum of %d MB for a JSON table",
                    Files.size(file), MAX_FILE_BYTES >> 20);
        }
        try (JsonParser lookaheadParser = JSON.createParser(file);
                JsonParser parser = JSON.createParser(file)) {
            // A second top-level value identifies the file as JSON Lines.
            lookaheadParser.nextToken();
            lookaheadParser.skipChildren();
            return new JsonTableReader().readDocument(parser, lookaheadParser.nextToken() != null);
        } catch (JacksonException _) {
            throw new BadInputException("the file is truncated or is not valid JSON; %s", FORMAT_HINT);
        }
    }

    static RawTable read(FrameArchive archive) {
        JsonTableBuilder builder = new JsonTableBuilder();
        double[] positions = archive.computeFramePositions();
        for (int frameIndex = 0; frameIndex < archive.frameCount(); frameIndex++) {
            try (JsonParser parser = JSON.createParser(archive.readFrame(frameIndex))) {
                parser.nextToken();
                builder.addFrame(parser);
                builder.setCell(frameIndex, "frame index", positions[frameIndex]);
            } catch (JacksonException _) {
                throw new BadInputException(
                        "%s is truncated or is not valid JSON", MessageText.quote(archive.getEntryName(frameIndex)));
            }
        }
        return builder.toTable(List.of());
    }

    private RawTable readDocument(JsonParser parser, boolean isJsonLines) {
        JsonToken firstToken = parser.nextToken();
        if (isJsonLines) {
            do {
                frameBuilder.addFrame(parser);
            } while (parser.nextToken() != null);
        } else if (firstToken == JsonToken.START_ARRAY) {
            parser.nextToken();
            addFrames(parser);
        } else if (firstToken == JsonToken.START_OBJECT) {
            while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
                readProperty(parser.currentName(), parser);
            }
        }
        if (candidateArrayNames.size() > 1) {
            throw new BadInputException(
                    "the arrays %s are all candidates for the frames; rename the correct one to 'frames'",
                    EntrySelector.formatNames(candidateArrayNames, name -> name));
        }
        if (frameBuilder.isEmpty() && columnBuilder.isEmpty()) {
            throw new BadInputException("the table is empty; %s", FORMAT_HINT);
        }
        return frameBuilder.isEmpty() ? columnBuilder.toTable(List.of()) : frameBuilder.toTable(declaredNames);
    }

    /** Reads one property of the top-level object as frames, a column or the column names. Scalars are ignored. */
    private void readProperty(String name, JsonParser parser) {
        JsonToken valueToken = parser.nextToken();
        if (!valueToken.isStructStart()) {
            return;
        }
        JsonToken firstToken = parser.nextToken();
        if (firstToken == JsonToken.PROPERTY_NAME
                && name.matches("\\d+")
                && !parser.currentName().matches("\\d+")) {
            frameBuilder.addFrame(parser);
        } else if (valueToken == JsonToken.START_OBJECT) {
            // pandas writes a column as an object whose keys are row numbers. Nested values are read as frames.
            for (int rowIndex = 0; parser.currentToken() == JsonToken.PROPERTY_NAME; parser.nextToken()) {
                boolean isRowKey = parser.currentName().matches("\\d+");
                if (parser.nextToken().isStructStart() && isRowKey && !hasExplicitFrameArray) {
                    frameBuilder.addFrame(parser);
                } else if (isRowKey) {
                    columnBuilder.setCell(rowIndex++, name, parser);
                }
                parser.skipChildren();
            }
        } else if (name.equals("columns")) {
            for (;
                    parser.currentToken() != JsonToken.END_ARRAY;
                    parser.skipChildren().nextToken()) {
                declaredNames.add(String.valueOf(parser.getString()).strip());
                TableLimits.requireWithinLimits(0, declaredNames.size());
            }
        } else if (FRAME_ARRAY_NAMES.contains(name) || (firstToken.isStructStart() && !hasExplicitFrameArray)) {
            hasExplicitFrameArray = FRAME_ARRAY_NAMES.contains(name);
            candidateArrayNames.add(name);
            if (hasExplicitFrameArray) {
                candidateArrayNames.clear();
            }
            frameBuilder = new JsonTableBuilder();
            addFrames(parser);
        } else {
            for (int rowIndex = 0;
                    parser.currentToken() != JsonToken.END_ARRAY;
                    parser.skipChildren().nextToken()) {
                columnBuilder.setCell(rowIndex++, name, parser);
            }
        }
    }

    /** Appends the frames of an array. {@code parser} must be at the first token after the opening bracket. */
    private void addFrames(JsonParser parser) {
        for (; parser.currentToken() != JsonToken.END_ARRAY; parser.nextToken()) {
            frameBuilder.addFrame(parser);
        }
    }
}
