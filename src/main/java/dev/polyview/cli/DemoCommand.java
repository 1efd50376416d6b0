package dev.polyview.cli;

import dev.polyview.client.Multipart;
import dev.polyview.demo.Action;
import dev.polyview.demo.CameraPosition;
import dev.polyview.demo.Framing;
import dev.polyview.demo.SyntheticDatasetWriter;
import dev.polyview.demo.SyntheticSequence;
import dev.polyview.engine.BadInputException;
import dev.polyview.service.PolyviewServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "demo", description = "Render synthetic videos, then import, evaluate, train and classify.")
public final class DemoCommand implements Callable<Integer> {
    private static final String DATASET_AND_MODEL_NAME = "demo";

    @Option(names = "--exit", description = "Exit at the end instead of serving.")
    boolean exitAfterDemo;

    @Option(names = "--actors", paramLabel = "COUNT", description = "Number of actors. Default: ${DEFAULT-VALUE}.")
    int actorCount = 6;

    @Option(
            names = "--actions",
            paramLabel = "ACTION",
            split = ",",
            description = "Actions to render: ${COMPLETION-CANDIDATES}. Default: all.")
    Set<Action> actions = new LinkedHashSet<>(List.of(Action.values()));

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (actorCount < 2) {
            throw new BadInputException("--actors must be at least 2, but is %d", actorCount);
        }
        if (actions.size() < 2) {
            throw new BadInputException("--actions must name at least 2 different actions, but is %s", actions);
        }
        TemporaryService service = TemporaryService.start();
        Path directory = service.directory();
        service.createDataset(DATASET_AND_MODEL_NAME, renderDataset(directory));
        JsonNode report = service.runJob(
                "Running leave-one-actor-out cross-validation",
                "/v1/evaluations",
                Map.of("dataset", DATASET_AND_MODEL_NAME));
        service.runJob(
                "Training on all " + actorCount + " actors",
                "/v1/models",
                Map.of("name", DATASET_AND_MODEL_NAME, "dataset", DATASET_AND_MODEL_NAME));

        System.out.println("\nAccuracy on unseen actors:");
        ReportPrinter.print(report);

        System.out.println("\nPredictions for a new actor:\n");
        for (Action action : actions) {
            JsonNode prediction = service.api()
                    .postForm(
                            "/v1/models/" + DATASET_AND_MODEL_NAME + "/predictions",
                            new Multipart(Map.of(), renderClipsOfUnseenActor(action, directory)));
            String label = prediction.get("label").asString();
            System.out.printf(
                    "  %-14s predicted as %-14s %6s%n",
                    action.label(),
                    label,
                    ReportPrinter.formatPercent(prediction.get("probabilities").get(label)));
        }
        if (!exitAfterDemo) {
            System.out.println("\n"
                    + SignInLink.createMessage(
                            service.api(), "evaluations/" + report.get("id").asString()));
            printCurlExample(
                    service.server(),
                    renderClipsOfUnseenActor(actions.iterator().next(), directory));
            ServerProcess.waitForTermination();
        }
        return 0;
    }

    private Path renderDataset(Path directory) {
        List<SyntheticSequence> sequences = SyntheticDatasetWriter.createSequences(actorCount, actions);
        Path archive = directory.resolve("recordings.zip");
        try (ProgressBar progress = new ProgressBar("Rendering %d actors, %d actions, %d cameras"
                .formatted(actorCount, actions.size(), CameraPosition.values().length))) {
            SyntheticDatasetWriter.writeArchive(
                    sequences,
                    Framing.FULL_FRAME,
                    archive,
                    renderedCount -> progress.accept((double) renderedCount / sequences.size()));
        }
        return archive;
    }

    private Map<String, Path> renderClipsOfUnseenActor(Action action, Path directory) {
        Map<String, Path> clips = new TreeMap<>();
        for (CameraPosition camera : CameraPosition.values()) {
            Path clip = directory.resolve(action.label() + "-" + camera.viewName() + ".mp4");
            new SyntheticSequence(actorCount + 1, action, 1).renderVideo(camera, Framing.FULL_FRAME, clip);
            clips.put(camera.viewName(), clip);
        }
        return clips;
    }

    private static void printCurlExample(PolyviewServer server, Map<String, Path> clips) {
        System.out.println("\nOr, in another terminal, try:\n");
        System.out.printf("  curl -H 'Authorization: Bearer %s'", server.apiKey());
        clips.forEach((view, clip) -> System.out.printf(" -F '%s=@%s'", view, clip));
        System.out.printf(" %s/v1/models/%s/predictions%n%n", server.address(), DATASET_AND_MODEL_NAME);
        System.out.printf(
                "The API is described at %s/docs. Ctrl-C stops the demo and deletes its data.%n", server.address());
    }
}
