import { buildApiUrl, fetchAllItems } from "../api.js";
import {
  buildPageUrl,
  formatDateTime,
  formatList,
  html,
  renderCard,
  renderEmptyState,
  renderHeading,
  renderTable,
} from "../ui.js";

const COMMON_COLUMNS = {
  Dataset: ({ source }) => source.dataset,
  Preset: ({ recipe }) => recipe.preset,
  Views: ({ views }) => formatList(views),
  Created: ({ createdAt }) => formatDateTime(createdAt),
};
const MODEL_COLUMNS = {
  Name: ({ name }) => html`<a href=${buildPageUrl`/models/${name}`}>${name}</a>`,
  "Version#": ({ version }) => version,
  ...COMMON_COLUMNS,
};
const PROJECTION_COLUMNS = {
  Name: ({ name }) => html`<a href=${buildPageUrl`/projections/${name}`}>${name}</a>`,
  ...COMMON_COLUMNS,
};

/** Shows all models and projections. */
export async function showModelListPage(page) {
  const [models, projections] = await Promise.all([
    fetchAllItems(buildApiUrl`/models`),
    fetchAllItems(buildApiUrl`/projections`),
  ]);
  page.setContent(
    "Models",
    () =>
      html`${renderHeading("Models", "Open a model to classify a recording.")}
      ${renderCard(
        "Models",
        models.length
          ? renderTable(models, MODEL_COLUMNS)
          : renderEmptyState(html`Open a <a href="#/datasets">dataset</a>, and choose “Train a model”.`),
      )}
      ${renderCard(
        "Projections",
        projections.length
          ? renderTable(projections, PROJECTION_COLUMNS)
          : renderEmptyState("A projection shows how the fused views separate actions. Fit one on a dataset's page."),
      )}`,
  );
}
