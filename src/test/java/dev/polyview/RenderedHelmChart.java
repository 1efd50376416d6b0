package dev.polyview;

import dev.polyview.testsupport.Prerequisites;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The Helm chart, as Helm renders it. */
record RenderedHelmChart(List<JsonNode> manifests) {
    static ChildProcess runHelm(String... arguments) throws IOException {
        return new ChildProcess(
                Stream.concat(Stream.of(Prerequisites.findProgram("helm").toString()), Stream.of(arguments))
                        .toList(),
                Map.of());
    }

    static RenderedHelmChart render(String values) throws IOException {
        List<JsonNode> manifests = new ArrayList<>();
        new Yaml()
                .loadAll(runHelm("template", "test", "helm/polyview", "--set", values)
                        .assertExitCode(0))
                .forEach(document -> manifests.add(JsonMapper.shared().valueToTree(document)));
        return new RenderedHelmChart(manifests);
    }

    List<JsonNode> findManifests(String kind) {
        return manifests.stream()
                .filter(manifest -> manifest.path("kind").asString("").equals(kind))
                .toList();
    }

    JsonNode findPod(String role) {
        return findManifests("Deployment").stream()
                .filter(deployment -> deployment.at("/metadata/name").asString().endsWith(role))
                .findAny()
                .orElseThrow()
                .at("/spec/template");
    }

    JsonNode findContainer(String role) {
        return findPod(role).at("/spec/containers/0");
    }

    /** Returns the container's variables, with references to the secret resolved. */
    Map<String, String> resolveEnvironment(String role) {
        return findContainer(role)
                .get("env")
                .valueStream()
                .collect(Collectors.toMap(
                        variable -> variable.get("name").asString(),
                        variable -> (variable.has("value")
                                        ? variable.get("value")
                                        : findManifests("Secret")
                                                .getFirst()
                                                .get("stringData")
                                                .get(variable.at("/valueFrom/secretKeyRef/key")
                                                        .asString()))
                                .asString()));
    }
}
