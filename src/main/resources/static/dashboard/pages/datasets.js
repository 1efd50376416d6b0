import { buildApiUrl, fetchAllItems } from "../api.js";
import { createImportForm } from "../import-form.js";
import { buildPageUrl, formatDateTime, formatList, html, renderCard, renderHeading, renderTable } from "../ui.js";

const DATASET_COLUMNS = {
  Name: ({ name }) => html`<a href=${buildPageUrl`/datasets/${name}`}>${name}</a>`,
  "Sequences#": (dataset) => dataset.sequenceCount.toLocaleString(),
  "Actors#": (dataset) => dataset.actors.length,
  "Labels#": (dataset) => dataset.labels.length,
  Views: (dataset) => formatList(dataset.views),
  Created: (dataset) => formatDateTime(dataset.createdAt),
};

/** Shows all datasets, and the form that imports a new one. */
export async function showDatasetListPage(page) {
  const datasets = await fetchAllItems(buildApiUrl`/datasets`);
  const openDataset = (name) => (location.hash = buildPageUrl`/datasets/${name}`);
  const renderImportForm = createImportForm(page, undefined, openDataset);
  const subtitle = datasets.length
    ? "Labelled recordings for training and evaluation."
    : "No datasets yet. Import recordings of at least two actions, performed by at least three actors.";
  page.setContent(
    "Datasets",
    () =>
      html`${renderHeading("Datasets", subtitle)} ${renderCard("New dataset", renderImportForm())}
      ${datasets.length ? renderCard("All datasets", renderTable(datasets, DATASET_COLUMNS)) : ""}`,
  );
}
