package dev.polyview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.polyview.service.config.PolyviewProperties;
import dev.polyview.testsupport.ApiTestClient;
import dev.polyview.testsupport.ImportArchiveBuilder;
import dev.polyview.testsupport.SharedTestServer;
import dev.polyview.testsupport.SyntheticSensorData;
import dev.polyview.testsupport.TestFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class HelmChartTest {
    private static final String SECRETS = "apiKey=a-key-of-some-length,database.password=a-password";

    @Test
    void passesLintAndRejectsInvalidOrMissingValues() throws IOException {
        RenderedHelmChart.runHelm("lint", "--strict", "helm/polyview", "--set", SECRETS)
                .assertExitCode(0);

        assertThat(RenderedHelmChart.runHelm("template", "helm/polyview").assertExitCode(1))
                .contains("existingSecret");
        assertThat(RenderedHelmChart.runHelm("template", "helm/polyview", "--set", SECRETS + ",worker.replica=2")
                        .assertExitCode(1))
                .contains("replica");
    }

    @Test
    void secretsAppearOnlyInTheSecretAndWorkersGetNoKey() throws IOException {
        RenderedHelmChart chart = RenderedHelmChart.render(SECRETS);

        assertThat(chart.findManifests("Deployment").toString()).doesNotContain("a-key-of-some-length", "a-password");
        assertThat(chart.resolveEnvironment("api"))
                .containsEntry("POLYVIEW_ROLE", "api")
                .containsEntry("POLYVIEW_API_KEY", "a-key-of-some-length");
        assertThat(chart.resolveEnvironment("worker"))
                .containsEntry("POLYVIEW_ROLE", "worker")
                .doesNotContainKey("POLYVIEW_API_KEY");
        assertThat(RenderedHelmChart.render("existingSecret=mine").findManifests("Secret"))
                .isEmpty();
    }

    @Test
    void selectorsMatchTheirRoleAndAutoscaledDeploymentHasNoReplicaCount() throws IOException {
        RenderedHelmChart chart =
                RenderedHelmChart.render("existingSecret=mine,monitoring.dashboard=true,monitoring.keySecret=reader");
        List<JsonNode> labels = Stream.of("api", "worker")
                .map(role -> chart.findPod(role).at("/metadata/labels"))
                .toList();

        assertThat(chart.findManifests("Service").getFirst().at("/spec/selector"))
                .isEqualTo(labels.getFirst());
        for (String kind : List.of("Deployment", "PodDisruptionBudget")) {
            assertThat(chart.findManifests(kind).stream().map(manifest -> manifest.at("/spec/selector/matchLabels")))
                    .isEqualTo(labels);
        }
        assertThat(chart.findManifests("HorizontalPodAutoscaler").stream()
                        .map(manifest -> manifest.at("/spec/scaleTargetRef/name")))
                .isEqualTo(chart.findManifests("Deployment").stream()
                        .filter(manifest -> !manifest.get("spec").has("replicas"))
                        .map(manifest -> manifest.at("/metadata/name"))
                        .toList())
                .hasSize(1);
        assertThat(chart.findManifests("PodMonitor")).hasSize(1);
        assertThat(chart.findManifests("ConfigMap").toString()).contains("polyview_predictions_total");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            worker.replicas=1                   | -XX:ActiveProcessorCount=2 -XX:MaxRAMPercentage=45
            worker.resources.requests.cpu=8     | -XX:ActiveProcessorCount=8 -XX:MaxRAMPercentage=45
            worker.resources.requests.cpu=2.5   | -XX:ActiveProcessorCount=3 -XX:MaxRAMPercentage=45
            worker.resources.requests.cpu=3100m | -XX:ActiveProcessorCount=4 -XX:MaxRAMPercentage=45
            worker.resources=null               | -XX:ActiveProcessorCount=2 -XX:MaxRAMPercentage=45
            worker.resources.limits.cpu=6       | -XX:MaxRAMPercentage=45
            env.JAVA_OPTS=-Xmx1g                | -XX:ActiveProcessorCount=2 -XX:MaxRAMPercentage=45 -Xmx1g
            """)
    void javaOptionsBoundTheProcessorCountAndEndWithTheVariable(String value, String expected) throws IOException {
        assertThat(RenderedHelmChart.render(SECRETS + "," + value).resolveEnvironment("worker"))
                .containsEntry("JAVA_OPTS", expected);
    }

    /** The heap can stay fully committed while decoders take the whole memory budget as native memory. */
    @Test
    void memoryLimitCoversHeapDecodersAndJvm() throws IOException {
        RenderedHelmChart chart = RenderedHelmChart.render(SECRETS);
        double budgetFraction = new Binder(new MapConfigurationPropertySource())
                .bindOrCreate("polyview", PolyviewProperties.class)
                .heap()
                .jobs();
        double jvmGibibytes = 0.5;

        for (String role : List.of("api", "worker")) {
            double limitGibibytes = Double.parseDouble(chart.findContainer(role)
                    .at("/resources/limits/memory")
                    .asString()
                    .replace("Gi", ""));
            double heapPercent = Double.parseDouble(
                    chart.resolveEnvironment(role).get("JAVA_OPTS").replaceFirst(".*MaxRAMPercentage=", ""));

            assertThat(limitGibibytes * heapPercent / 100 * (1 + budgetFraction) + jvmGibibytes)
                    .as(role)
                    .isLessThan(limitGibibytes);
        }
    }

    @Test
    void variableIsAppliedOrRejected() throws IOException {
        assertThat(RenderedHelmChart.render(SECRETS + ",env.POLYVIEW_OIDC_AUDIENCE=other")
                        .resolveEnvironment("api"))
                .containsEntry("POLYVIEW_OIDC_AUDIENCE", "other");
        for (String name : List.of("POLYVIEW_ROLE", "POLYVIEW_API_KEY", "SPRING_DATASOURCE_PASSWORD")) {
            assertThat(RenderedHelmChart.runHelm("template", "helm/polyview", "--set", SECRETS + ",env." + name + "=a")
                            .assertExitCode(1))
                    .contains("env." + name + " cannot be set");
        }
    }

    @Test
    void podMonitorHasTheGivenLabels() throws IOException {
        JsonNode monitor = RenderedHelmChart.render(
                        SECRETS + ",monitoring.keySecret=reader,monitoring.labels.release=prometheus")
                .findManifests("PodMonitor")
                .getFirst();

        assertThat(monitor.at("/metadata/labels/release").asString()).isEqualTo("prometheus");
        assertThat(monitor.at("/spec/selector/matchLabels").has("release")).isFalse();
    }

    @Test
    void everyProbeWaitsLongerThanTheHealthCheckTakesToFail() throws IOException {
        JsonNode container = RenderedHelmChart.render(SECRETS).findContainer("api");

        for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
            assertThat(container.get(probe).path("timeoutSeconds").asInt(1))
                    .as(probe)
                    .isGreaterThan(5);
        }
    }

    @Test
    void grafanaDashboardQueriesOnlyExportedMetrics() throws Exception {
        ApiTestClient api = SharedTestServer.getClient();
        String name = api.importAsNewDataset(
                ImportArchiveBuilder.of(SyntheticSensorData.of(2, 1)).write());
        api.runJob("/v1/models", "{'name': '%s', 'dataset': '%<s'}", name);
        api.predict(name, TestFiles.createViewFiles(new SyntheticSensorData.Gesture(9, "push", 1)));
        List<String> queriedMetrics = JsonMapper.shared()
                .readTree(Path.of("helm/polyview/dashboards/polyview.json"))
                .findValuesAsString("expr")
                .stream()
                .flatMap(query -> Pattern.compile("\\b[a-z]+_(?!quantile)[a-z_]+")
                        .matcher(query)
                        .results())
                .map(metric -> "\n" + metric.group() + "{")
                .toList();

        assertThat(queriedMetrics).hasSizeGreaterThan(8);
        assertThat(api.withKey("'scopes': ['read']")
                        .send("/actuator/prometheus", "", "Accept", "text/plain")
                        .body())
                .contains(queriedMetrics)
                .contains("model=\"" + name + "\",unknown=\"true\"");
    }
}
