package dev.polyview.engine.recognition;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.BadInputException;
import dev.polyview.engine.io.ReproducibleZipOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.data.Matrix;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/**
 * Reads and writes a zip of {@code model.json} and raw matrices, as {@code docs/model-file.md} specifies. The JSON
 * keys are the {@code @JsonProperty} names of the stored records. Equal content always gives the same bytes.
 */
public final class ModelFile {

    private static final int CURRENT_FORMAT = 3;
    private static final int ENTRY_OVERHEAD_BYTES = 1024;
    private static final String JSON_ENTRY_NAME = "model.json";

    private static final Object ENTRIES_ATTRIBUTE = new Object();
    private static final JsonMapper JSON = JsonMapper.builder()
            // Only @JsonProperty components are stored, never a method that looks like a getter.
            .changeDefaultVisibility(visibility ->
                    visibility.withGetterVisibility(Visibility.NONE).withIsGetterVisibility(Visibility.NONE))
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .addModule(new SimpleModule()
                    .addSerializer(Matrix.class, new MatrixWriter())
                    .addDeserializer(FMatrixRMaj.class, new MatrixReader<>(FMatrixRMaj.class))
                    .addDeserializer(DMatrixRMaj.class, new MatrixReader<>(DMatrixRMaj.class)))
            .build();

    private record Envelope(
            @JsonProperty("format") int format,
            @JsonProperty("content") Record content) {}

    private record MatrixReference(
            @JsonProperty("rows") int rows,
            @JsonProperty("columns") int columns,
            @JsonProperty("entry") String entry) {}

    private record Entries(Map<String, byte[]> byName) {}

    private ModelFile() {}

    public static byte[] write(Record content) {
        Entries entries = new Entries(new LinkedHashMap<>());
        byte[] json = JSON.writer()
                .withAttribute(ENTRIES_ATTRIBUTE, entries)
                .writeValueAsBytes(new Envelope(CURRENT_FORMAT, content));
        entries.byName.put(JSON_ENTRY_NAME, json);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ReproducibleZipOutputStream zip = new ReproducibleZipOutputStream(bytes)) {
            for (Map.Entry<String, byte[]> file : entries.byName.entrySet()) {
                zip.beginEntry(file.getKey());
                zip.write(file.getValue());
            }
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
        return bytes.toByteArray();
    }

    /** Reads an untrusted file of any released format. {@code maxBytes} limits its uncompressed size. */
    public static <T extends Record> T read(byte[] file, Class<T> type, int maxBytes) {
        Entries entries = new Entries(new HashMap<>());
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(file))) {
            int remainingBytes = maxBytes;
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                byte[] bytes = zip.readNBytes(remainingBytes + 1);
                remainingBytes -=
                        bytes.length + (entry.getName().equals(JSON_ENTRY_NAME) ? bytes.length : ENTRY_OVERHEAD_BYTES);
                if (remainingBytes < 0) {
                    throw new BadInputException(
                            "the uncompressed model file exceeds the maximum of %d MB", maxBytes >> 20);
                }
                entries.byName.put(entry.getName(), bytes);
            }
            byte[] json = entries.byName.get(JSON_ENTRY_NAME);
            if (json == null) {
                throw new BadInputException(
                        "the file has no %s, so it is truncated or not a Polyview model file", JSON_ENTRY_NAME);
            }
            JsonNode tree = JSON.readTree(json);
            int format = tree.required("format").asInt();
            if (format > CURRENT_FORMAT) {
                throw new BadInputException(
                        "the model file has format %d, but this Polyview reads formats up to %d; upgrade Polyview",
                        format, CURRENT_FORMAT);
            }
            if (!tree.path("content").isObject()) {
                throw createCorruptFileError("content is not an object");
            }
            ModelFileMigrations.migrate(tree.required("content"), format);
            return JSON.readerFor(type)
                    .withAttribute(ENTRIES_ATTRIBUTE, entries)
                    .readValue(tree.required("content"));
        } catch (JacksonException exception) {
            throw exception.getCause() instanceof BadInputException cause
                    ? cause
                    : createCorruptFileError(exception.getOriginalMessage());
        } catch (IOException | IllegalArgumentException exception) {
            throw createCorruptFileError(String.valueOf(exception.getMessage()));
        }
    }

    public static BadInputException createCorruptFileError(String cause) {
        return new BadInputException("the model file is corrupt: %s", cause);
    }

    private static final class MatrixWriter extends ValueSerializer<Matrix> {
        @Override
        public void serialize(Matrix matrix, JsonGenerator out, SerializationContext context) {
            Map<String, byte[]> entries = ((Entries) context.getAttribute(ENTRIES_ATTRIBUTE)).byName;
            int elementCount = matrix.getNumRows() * matrix.getNumCols();
            int bits = matrix.getType().getBits();
            ByteBuffer values =
                    ByteBuffer.allocate(elementCount * (bits / Byte.SIZE)).order(LITTLE_ENDIAN);
            if (matrix instanceof FMatrixRMaj floats) {
                values.asFloatBuffer().put(floats.data, 0, elementCount);
            } else {
                values.asDoubleBuffer().put(((DMatrixRMaj) matrix).data, 0, elementCount);
            }
            String entry = entries.size() + ".f" + bits;
            entries.put(entry, values.array());
            out.writePOJO(new MatrixReference(matrix.getNumRows(), matrix.getNumCols(), entry));
        }
    }

    private static final class MatrixReader<M extends Matrix> extends ValueDeserializer<M> {
        private final Class<M> type;

        MatrixReader(Class<M> type) {
            this.type = type;
        }

        @Override
        public M deserialize(JsonParser in, DeserializationContext context) {
            MatrixReference reference = context.readValue(in, MatrixReference.class);
            byte[] bytes = ((Entries) context.getAttribute(ENTRIES_ATTRIBUTE)).byName.remove(reference.entry);
            long elementCount = (long) reference.rows * reference.columns;
            if (bytes == null
                    || elementCount > bytes.length
                    || bytes.length != elementCount * (type == FMatrixRMaj.class ? Float.BYTES : Double.BYTES)) {
                throw new IllegalArgumentException("a matrix's shape does not match the size of its entry");
            }
            ByteBuffer values = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
            if (type == FMatrixRMaj.class) {
                FMatrixRMaj floats = new FMatrixRMaj(reference.rows, reference.columns);
                values.asFloatBuffer().get(floats.data);
                return type.cast(floats);
            }
            DMatrixRMaj doubles = new DMatrixRMaj(reference.rows, reference.columns);
            values.asDoubleBuffer().get(doubles.data);
            return type.cast(doubles);
        }
    }
}
