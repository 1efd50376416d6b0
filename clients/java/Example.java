import dev.polyview.client.*;
import dev.polyview.client.api.*;
import dev.polyview.client.model.*;
import java.nio.file.*;
import java.util.*;

/** Imports a zip, evaluates, trains, classifies and downloads the results. Its arguments are NAME ZIP VIEW FILE. */
class Example {
    final ApiClient client = new ApiClient()
            .setBasePath(System.getenv("POLYVIEW_URL"))
            .setBearerToken(System.getenv("POLYVIEW_API_KEY"));

    void main(String[] arguments) throws Exception {
        String name = arguments[0];
        DatasetsApi datasets = new DatasetsApi(client);
        ModelsApi models = new ModelsApi(client);
        EvaluationsApi evaluations = new EvaluationsApi(client);

        datasets.createDataset(new DatasetRequest().name(name), null);
        waitForResultId(datasets.importArchive(name, Path.of(arguments[1]).toFile(), null, null, null, null, null));

        String report = waitForResultId(evaluations.createEvaluation(new EvaluationRequest().dataset(name), null));
        System.out.println("accuracy " + evaluations.getEvaluation(report).getAccuracy());

        String model = waitForResultId(models.createModel(new ModelRequest().name(name).dataset(name), null));
        ViewContent view = new ViewContent()
                .name(arguments[2])
                .fileName(arguments[3])
                .contentBase64(Base64.getEncoder().encodeToString(Files.readAllBytes(Path.of(arguments[3]))));
        System.out.println("label " + models.predictJson(model, new PredictionRequest().addViewsItem(view), null).getLabel());

        System.out.println("model file " + Files.size(models.exportModel(model).toPath()) + " bytes");
        System.out.print(Files.readString(evaluations.getEvaluationCsv(report, "overall").toPath()));
    }

    String waitForResultId(Job job) throws ApiException {
        while (job.getFinishedAt() == null) {
            job = new JobsApi(client).getJob(job.getId(), 30.0);
        }
        return Objects.requireNonNull(job.getResultId(), job.toString());
    }
}
