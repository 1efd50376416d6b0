package dev.polyview.service.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.polyview.engine.ParallelExecutor;
import dev.polyview.engine.TaskContext;
import dev.polyview.engine.continuous.Segmenter;
import dev.polyview.engine.descriptor.Clip;
import dev.polyview.engine.descriptor.FeatureExtractor;
import dev.polyview.engine.descriptor.InputSchema;
import dev.polyview.engine.descriptor.TimeRange;
import dev.polyview.engine.io.MediaFile;
import dev.polyview.engine.range.InputLimits;
import dev.polyview.engine.range.ViewRange;
import dev.polyview.engine.recognition.Model;
import dev.polyview.engine.recognition.ModelFile;
import dev.polyview.engine.recognition.ModelValidator;
import dev.polyview.engine.recognition.Prediction;
import dev.polyview.engine.recognition.Recognizer;
import dev.polyview.engine.recognition.Segment;
import dev.polyview.engine.tracking.PersonAnnotations;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class ModelFileFormatTest {
    private static final int MAX_BYTES = 1 << 24;
    private static final TaskContext CONTEXT = TaskContext.of(new ParallelExecutor(1));

    /** The tables of the page are the specification. Each has a heading, and its rows start with the keys. */
    @Test
    void storedRecordsHaveExactlyTheDocumentedKeys() throws IOException {
        List<List<String>> documented = Stream.of(
                        Files.readString(Path.of("docs/model-file.md")).split("\n### "))
                .skip(1)
                .map(section -> section.lines()
                        .filter(line -> line.startsWith("| `"))
                        .flatMap(row -> Pattern.compile("`(\\w+)`")
                                .matcher(row.substring(0, row.indexOf('|', 1)))
                                .results())
                        .map(match -> match.group(1))
                        .toList())
                .toList();
        Map<Class<?>, List<String>> keysByRecord = new LinkedHashMap<>();

        collectKeys(ModelArtifact.class, keysByRecord);

        assertThat(keysByRecord.values()).containsExactlyInAnyOrderElementsOf(documented);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void releasedFormatIsRewrittenAsFormat3WithoutLoss(int format) throws IOException {
        byte[] rewritten = ModelFile.write(readFixture(format));

        JsonNode json = readJson(rewritten);
        assertThat(json.get("format").asInt()).isEqualTo(3);
        assertThat(json.at("/content/model/projection/extractorVersion").asInt())
                .isEqualTo(1);
        assertThat(json.at("/content/model").propertyNames()).hasSameSizeAs(Model.class.getRecordComponents());
        assertThat(ModelFile.write(ModelFile.read(rewritten, ModelArtifact.class, MAX_BYTES)))
                .isEqualTo(rewritten);
    }

    @Test
    void inferenceUsesTheConstantsInTheFile() throws IOException {
        Map<String, Clip> clips = Map.of(
                "wrist",
                new Clip(
                        FeatureExtractor.extract(
                                MediaFile.of(Path.of("src/test/resources/stored/2/wrist.csv"), "wrist.csv"),
                                PersonAnnotations.NONE,
                                CONTEXT),
                        TimeRange.UNBOUNDED));
        Prediction original = predict(editFile(_ -> {}), clips);
        Prediction edited = predict(
                editFile(json ->
                        json.withObject("/content/model/viewEnsemble/settings").put("novelPriorOdds", 1e12)),
                clips);

        assertThat(original.probability())
                .isGreaterThan(0.01 + 1.0 / original.probabilities().size());
        assertThat(edited.probability()).isCloseTo(1.0 / edited.probabilities().size(), within(1e-6));
    }

    @Test
    void errorsNameTheCause() {
        assertThatThrownBy(() -> editFile(json -> json.putNull("content")))
                .hasMessageContaining("content is not an object");
        assertThatThrownBy(() -> editFile(json -> json.put("format", 4)))
                .hasMessageContainingAll("format 4", "up to 3");
        assertThatThrownBy(() -> editFile(
                        json -> json.withObject("/content/model/projection").put("extractorVersion", 9)))
                .hasMessageContainingAll("extractor version 9", "has version " + FeatureExtractor.VERSION);
        assertThatThrownBy(
                        () -> editFile(json -> json.withObject("/content/model").remove("hcrf")))
                .hasMessageContainingAll("corrupt", "hcrf");
        assertThatThrownBy(() -> ModelValidator.validate(
                        editFile(json -> json.withArray("/content/model/labels").add("extra"))
                                .model()))
                .hasMessageContaining("probability for each label");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[0, 1, 1000]", "[-1, 0, 1]", "[0, 0, 1]", "[0]"})
    void invalidAxisGroupIsRejected(String columns) {
        JsonNode group = JsonMapper.shared().readTree("{\"kind\": \"vector\", \"columns\": %s}".formatted(columns));

        assertThatThrownBy(() -> ModelValidator.validate(
                        editFile(json -> json.withArray("/content/model/projection/layout/views/0/axisGroups")
                                        .add(group))
                                .model()))
                .hasMessageContainingAll("corrupt", "axis");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void releasedModelGivesATimeline(int format) throws IOException {
        Path file = Path.of("src/test/resources/stored/" + format + "/wrist.csv");
        Map<String, Clip> clips = Map.of(
                "wrist",
                Clip.ofRecording(
                        FeatureExtractor.extract(MediaFile.of(file, "wrist.csv"), PersonAnnotations.NONE, CONTEXT)));
        ModelArtifact artifact = readFixture(format);

        assertThat(Segmenter.findSegments(new Recognizer(artifact.model()), clips, CONTEXT)
                        .segments())
                .extracting(Segment::label, Segment::repetitions)
                .containsExactly(tuple(predict(artifact, clips).label(), null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"actionStatistics", "repetitionModel"})
    void missingPartOfContinuousRecognitionIsRejected(String key) {
        assertThatThrownBy(() -> ModelValidator.validate(
                        editFile(json -> json.withObject("/content/model").putNull(key))
                                .model()))
                .hasMessageContainingAll("corrupt", key);
    }

    @Test
    void rangeOfAMissingViewIsRejected() throws IOException {
        Model model = readFixture(2).model();
        InputSchema schema = model.projection().schema();

        assertThat(model.inputLimits()).isEqualTo(InputLimits.NONE);
        assertThat(new ViewRange(0, List.of(), new FMatrixRMaj(0, 0)).matchesSchema(schema))
                .isTrue();
        assertThat(new ViewRange(schema.views().size(), List.of(), new FMatrixRMaj(0, 0)).matchesSchema(schema))
                .isFalse();
    }

    private static Prediction predict(ModelArtifact artifact, Map<String, Clip> clips) {
        return new Recognizer(artifact.model()).predict(clips, CONTEXT);
    }

    /** Writes the format 2 fixture as format 3, edits its JSON, and reads it again. */
    private static ModelArtifact editFile(Consumer<ObjectNode> edit) throws IOException {
        byte[] file = ModelFile.write(readFixture(2));
        ObjectNode json = readJson(file).asObject();
        edit.accept(json);
        Path path = TestFiles.createFile("model.zip", file);
        try (FileSystem zip = FileSystems.newFileSystem(path)) {
            Files.writeString(zip.getPath("model.json"), json.toString());
        }
        return ModelFile.read(Files.readAllBytes(path), ModelArtifact.class, MAX_BYTES);
    }

    private static ModelArtifact readFixture(int format) throws IOException {
        return ModelFile.read(
                Files.readAllBytes(Path.of("src/test/resources/stored/" + format + "/model.zip")),
                ModelArtifact.class,
                MAX_BYTES);
    }

    private static JsonNode readJson(byte[] file) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(TestFiles.createFile("model.zip", file))) {
            return JsonMapper.shared().readTree(Files.readString(zip.getPath("model.json")));
        }
    }

    private static void collectKeys(Type type, Map<Class<?>, List<String>> keysByRecord) {
        if (type instanceof ParameterizedType generic) {
            Stream.of(generic.getActualTypeArguments()).forEach(argument -> collectKeys(argument, keysByRecord));
        } else if (type instanceof Class<?> recordType
                && recordType.isRecord()
                && !keysByRecord.containsKey(recordType)) {
            List<String> keys = new ArrayList<>();
            keysByRecord.put(recordType, keys);
            for (RecordComponent component : recordType.getRecordComponents()) {
                JsonProperty annotation = component.getAccessor().getAnnotation(JsonProperty.class);
                assertThat(annotation)
                        .as("@JsonProperty of %s.%s", recordType, component.getName())
                        .isNotNull();
                keys.add(annotation.value());
                collectKeys(component.getGenericType(), keysByRecord);
            }
        }
    }
}
