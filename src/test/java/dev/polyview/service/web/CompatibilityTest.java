package dev.polyview.service.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Checks that clients generated from the released description keep working. The openapi-diff library is not enough: it
 * accepts a renamed operation id or schema, and a response field that becomes nullable.
 */
class CompatibilityTest {
    private static final Set<String> IGNORED_KEYS = Set.of("description", "summary", "example", "x-scopes");

    private final ObjectNode released = read("api-spec/released.yaml");

    CompatibilityTest() throws IOException {}

    @Test
    void currentDescriptionHasNoBreakingChanges() throws IOException {
        assertThat(findBreakingChanges(read("api-spec/openapi.yaml"))).isEmpty();
    }

    @Test
    void detectsEachKindOfBreakingChangeButNotAdditions() {
        assertThat(findBreakingChangesAfter(api -> api.withObject("/paths").remove("/v1/jobs")))
                .isNotEmpty();
        assertThat(findBreakingChangesAfter(
                        api -> api.withObject("/paths/~1v1~1jobs/get").put("operationId", "jobs")))
                .isNotEmpty();
        assertThat(findBreakingChangesAfter(api -> api.withObject("/components/schemas/Job/properties/progress")
                        .put("type", "string")))
                .isNotEmpty();
        assertThat(findBreakingChangesAfter(api -> api.withObject("/components/schemas/Job/properties/progress")
                        .put("nullable", true)))
                .isNotEmpty();
        assertThat(findBreakingChangesAfter(api -> api.withObject("/components/schemas/ModelRequest/properties/name")
                        .put("nullable", true)))
                .isEmpty();
        assertThat(findBreakingChangesAfter(api -> api.withObject("/components/schemas/Job/properties")
                        .putObject("error")
                        .putArray("allOf")
                        .addObject()
                        .put("$ref", "#/components/schemas/Job")))
                .isNotEmpty();
        assertThat(findBreakingChangesAfter(api -> api.withArray("/components/schemas/ModelRequest/required")
                        .add("seed")))
                .isNotEmpty();
        assertThat(findBreakingChangesAfter(api -> api.withArray("/paths/~1v1~1jobs/get/parameters")
                        .addObject()
                        .put("name", "kind")))
                .isNotEmpty();
        assertThat(findBreakingChangesAfter(api -> {
                    api.withObject("/components/schemas/Job/properties/more")
                            .put("type", "string")
                            .put("nullable", true);
                    api.withArray("/components/schemas/Job/required").add("more");
                }))
                .isEmpty();
    }

    private List<String> findBreakingChangesAfter(Consumer<ObjectNode> change) {
        ObjectNode changed = released.deepCopy();
        change.accept(changed);
        return findBreakingChanges(changed);
    }

    /**
     * Returns removed or changed values, new required request fields, and response fields that became nullable. A new parameter also counts, because it changes the method signature in a generated Java client.
     */
    private List<String> findBreakingChanges(JsonNode current) {
        Set<String> releasedLeaves = flatten("", released).collect(Collectors.toSet());
        Set<String> currentLeaves = flatten("", current).collect(Collectors.toSet());
        Set<String> requestSchemas = new HashSet<>();
        released.findValues("requestBody").forEach(body -> collectSchemas(body, requestSchemas));
        Set<String> responseSchemas = new HashSet<>();
        released.findValues("responses").forEach(responses -> collectSchemas(responses, responseSchemas));
        Predicate<String> isRequestOnly = leaf -> requestSchemas.stream()
                .anyMatch(schema ->
                        !responseSchemas.contains(schema) && leaf.startsWith(" components schemas " + schema + " "));
        Predicate<String> existedInRelease =
                path -> releasedLeaves.stream().anyMatch(leaf -> leaf.startsWith(path + " "));
        return Stream.concat(
                        releasedLeaves.stream().filter(Predicate.not(currentLeaves::contains)),
                        currentLeaves.stream()
                                .filter(Predicate.not(releasedLeaves::contains))
                                .filter(leaf -> requestSchemas.stream()
                                                .anyMatch(schema ->
                                                        leaf.startsWith(" components schemas " + schema + " required "))
                                        || (leaf.matches(".* parameters .*")
                                                && existedInRelease.test(leaf.replaceFirst(" parameters .*", "")))
                                        || (leaf.endsWith(" nullable true")
                                                && !isRequestOnly.test(leaf)
                                                && existedInRelease.test(leaf.replace(" nullable true", "")))))
                .toList();
    }

    private void collectSchemas(JsonNode node, Set<String> schemaNames) {
        node.findValuesAsString("$ref").stream()
                .filter(reference -> schemaNames.add(reference.replaceFirst(".*/", "")))
                .forEach(reference -> collectSchemas(released.at(reference.substring(1)), schemaNames));
    }

    /** Returns each leaf value prefixed with its path. List items are identified by name, not by index. */
    private static Stream<String> flatten(String path, JsonNode node) {
        if (node.path("allOf").size() == 1) {
            // A nullable reference equals an optional one. Its parent's required list shows if it became optional.
            return flatten(path, node.at("/allOf/0"));
        }
        if (node.isArray()) {
            return node.valueStream()
                    .flatMap(item -> flatten(
                            item.has("name") ? path + " " + item.get("name").asString() : path, item));
        }
        return node.isObject()
                ? node.propertyStream()
                        .filter(field -> path.endsWith(" properties") || !IGNORED_KEYS.contains(field.getKey()))
                        .flatMap(field -> flatten(path + " " + field.getKey(), field.getValue()))
                : Stream.of(path + " " + node.asString());
    }

    private static ObjectNode read(String file) throws IOException {
        return JsonMapper.shared().valueToTree(new Yaml().load(Files.readString(Path.of(file))));
    }
}
