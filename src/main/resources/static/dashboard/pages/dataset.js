import { buildApiUrl, sendDelete, sendGet, sendPost } from "../api.js";
import { createEditHistory } from "../edit-history.js";
import { createImportForm } from "../import-form.js";
import { createSequenceTable } from "../sequence-table.js";
import {
  formatCount,
  formatList,
  html,
  readFormFields,
  renderCard,
  renderHeading,
  renderMessageList,
  renderOptions,
  toPageUrl,
} from "../ui.js";

const PRESETS = ["default", "cca", "kcca", "paper-pca", "paper-cca", "paper-kcca"];
const EVALUATION_TASKS = ["classification", "timeline"];
const MAX_VISIBLE_HEALTH_WARNINGS = 50;

/** The jobs that this page can start, by button text. `resource` is the API collection that receives the request. */
const JOB_TYPES = {
  Evaluate: {
    progressTitle: "Evaluating",
    resource: "evaluations",
    buildBody: ({ task, recipe, restarts }) => ({ task, recipe, restarts }),
  },
  "Train a model": {
    progressTitle: "Training",
    resource: "models",
    buildBody: ({ name, recipe }) => ({ name, recipe }),
  },
  "Compare presets": {
    progressTitle: "Comparing",
    resource: "comparisons",
    buildBody: ({ restarts }) => ({
      restarts,
      candidates: PRESETS.slice(0, 3).map((preset) => ({ name: preset, recipe: { preset } })),
    }),
  },
  "Compare views": {
    progressTitle: "Comparing",
    resource: "comparisons",
    buildBody: ({ recipe, restarts, views }) => ({ restarts, viewSubsets: { recipe, sizes: [1, views.length - 1] } }),
  },
  "Fit a projection": {
    progressTitle: "Fitting",
    resource: "projections",
    buildBody: ({ name, recipe }) => ({ name, recipe }),
  },
};

/** Converts the API's dataset health report to a list of sentences. */
const formatHealthWarnings = ({
  duplicates,
  missingViews,
  stillClips,
  personNotFound,
  deadColumns,
  rareLabels,
  similarLabels,
}) => [
  ...similarLabels.map((labels) => `The labels ${formatList(labels)} differ only in case or spacing.`),
  ...rareLabels.map(
    ({ label, actors }) =>
      `Label “${label}” is performed only by ${formatList(actors)}, so its accuracy estimate is unreliable.`,
  ),
  ...missingViews.map(({ view, sequences }) => `View ${view} is missing in ${formatList(sequences, 3)}.`),
  ...stillClips.map(({ view, sequences }) => `View ${view} is constant in ${formatList(sequences, 3)}.`),
  ...personNotFound.map(({ view, sequences }) => `No person was found in view ${view} of ${formatList(sequences, 3)}.`),
  ...duplicates.map(
    ({ sequence, sameAs, view, otherActor }) =>
      `View ${view} of ${sequence} is a duplicate of that of ${sameAs}.` +
      (otherActor ? " The sequences have different actors. A fold that tests one does not train on the other." : ""),
  ),
  ...deadColumns.map(
    ({ view, column, always, sequences }) =>
      `Column ${column} of view ${view} is constant or empty in ${always ? "every recording" : formatList(sequences, 3)}.`,
  ),
];

/** Shows a dataset's health report and sequences, with forms that start jobs and import recordings. */
export async function showDatasetPage(page, datasetName) {
  const datasetUrl = buildApiUrl`/datasets/${datasetName}`;
  let dataset;
  let healthWarnings;
  const { loadSequences, renderSequences } = createSequenceTable(page, datasetName, loadDataset);
  const { loadEdits, renderEdits } = createEditHistory(page, datasetName, loadDataset);
  const renderImportForm = createImportForm(page, datasetName, loadDataset);

  const loadHealthReport = page.createHandler(async () => {
    healthWarnings = formatHealthWarnings(await sendGet(datasetUrl + "/health"));
  });

  async function loadDataset() {
    healthWarnings = undefined;
    [dataset] = await Promise.all([sendGet(datasetUrl), loadSequences(), loadEdits()]);
    // Not awaited, because the service reads every sequence to build the health report.
    loadHealthReport();
  }

  const startJob = page.createExclusiveHandler(async (event) => {
    const fields = readFormFields(event);
    const { progressTitle, resource, buildBody } = JOB_TYPES[fields.job];
    const body = buildBody({
      name: fields.name,
      task: fields.task,
      recipe: { preset: fields.preset },
      restarts: Number(fields.restarts),
      views: dataset.views,
    });
    const job = await sendPost(buildApiUrl`/${resource}`, { dataset: datasetName, ...body });
    location.hash = toPageUrl((await page.waitForJob(progressTitle, job)).result);
  });

  const deleteDataset = page.createExclusiveHandler(async () => {
    if (
      await page.askConfirmation(
        `Delete ${datasetName} and its ${formatCount(dataset.sequenceCount, "sequence")}? Its models and reports will not be deleted.`,
        "Delete dataset",
      )
    ) {
      await sendDelete(datasetUrl);
      location.hash = "#/datasets";
    }
  });

  function renderJobButton(text, index) {
    const isDisabled = page.isBusy || (text === "Compare views" && dataset.views.length < 2);
    return html`<button name="job" value=${text} class=${index < 2 ? "primary" : ""} ?disabled=${isDisabled}>
      ${text}
    </button>`;
  }

  // Enter in a field activates the first submit button. That one is disabled, because the fields serve several jobs.
  const renderJobForm = () =>
    html`<form @submit=${startJob}>
      <button hidden disabled></button>
      <div class="row">
        <label
          >Preset
          <select name="preset">
            ${renderOptions(PRESETS)}
          </select></label
        >
        <label
          >Evaluation task
          <select name="task">
            ${renderOptions(EVALUATION_TASKS)}
          </select></label
        >
        <label>Restarts <input name="restarts" type="number" min="1" max="100" value="1" required /></label>
        <label>Model name <input name="name" value=${datasetName} required /></label>
      </div>
      <div class="row">${Object.keys(JOB_TYPES).map(renderJobButton)}</div>
    </form>`;

  function renderHealthReport() {
    if (!healthWarnings) return html`<p class="muted">Checking…</p>`;
    return healthWarnings.length
      ? html`<p>${formatCount(healthWarnings.length, "warning")}:</p>
          ${renderMessageList(healthWarnings.slice(0, MAX_VISIBLE_HEALTH_WARNINGS))}`
      : html`<p>
          No duplicates, missing views, constant clips, clips without a person, constant columns, or rare or similar
          labels were found.
        </p>`;
  }

  const formatSummary = () =>
    [
      formatCount(dataset.sequenceCount, "sequence"),
      formatCount(dataset.actors.length, "actor"),
      formatCount(dataset.labels.length, "label"),
      formatCount(dataset.views.length, "view"),
    ].join(" · ");

  await loadDataset();
  page.setContent(
    datasetName,
    () =>
      html`${renderHeading(datasetName, formatSummary())}
        ${
          dataset.sequenceCount
            ? html`<div class="columns">
                  ${renderCard("Training and evaluation", renderJobForm())}
                  ${renderCard("Health", renderHealthReport())}
                </div>
                ${renderCard("Sequences", renderSequences(dataset))} ${renderEdits()}`
            : ""
        }
        ${renderCard("Add recordings", renderImportForm())}
        <button class="danger" @click=${deleteDataset}>Delete this dataset</button>`,
  );
}
