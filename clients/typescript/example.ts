// Imports a zip, evaluates, trains, classifies and downloads the results. Its arguments are NAME ZIP VIEW FILE.
import { openAsBlob, readFileSync } from "node:fs";
import { Configuration, DatasetsApi, EvaluationsApi, type Job, JobsApi, ModelsApi } from "../target/typescript";

const configuration = new Configuration({
  basePath: process.env.POLYVIEW_URL,
  accessToken: process.env.POLYVIEW_API_KEY,
});
const datasets = new DatasetsApi(configuration);
const evaluations = new EvaluationsApi(configuration);
const models = new ModelsApi(configuration);

async function waitForResultId(job: Job): Promise<string> {
  while (!job.finishedAt) job = await new JobsApi(configuration).getJob({ id: job.id, wait: 30 });
  if (!job.resultId) throw new Error(job.error?.detail ?? job.state);
  return job.resultId;
}

async function main([name, zip, view, fileName]: string[]) {
  await datasets.createDataset({ datasetRequest: { name } });
  await waitForResultId(await datasets.importArchive({ name, body: await openAsBlob(zip) }));

  const id = await waitForResultId(await evaluations.createEvaluation({ evaluationRequest: { dataset: name } }));
  console.log("accuracy", (await evaluations.getEvaluation({ id })).accuracy);

  const model = await waitForResultId(await models.createModel({ modelRequest: { name, dataset: name } }));
  const views = [{ name: view, fileName, contentBase64: readFileSync(fileName, "base64") }];
  console.log("label", (await models.predictJson({ name: model, predictionRequest: { views } })).label);

  console.log("model file", (await models.exportModel({ name: model })).size, "bytes");
  console.log(await (await evaluations.getEvaluationCsv({ id, scope: "overall" })).text());
}

main(process.argv.slice(2));
