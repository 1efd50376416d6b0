import { buildApiUrl, sendGet } from "../api.js";
import {
  buildPageUrl,
  formatDateTime,
  formatPercent,
  html,
  renderBar,
  renderCard,
  renderEmptyState,
  renderHeading,
  renderTable,
} from "../ui.js";

const EVALUATION_COLUMNS = {
  Dataset: ({ id, dataset }) => html`<a href=${buildPageUrl`/evaluations/${id}`}>${dataset}</a>`,
  Recipe: ({ model, preset }) => model ?? preset,
  Task: ({ task }) => task,
  "Accuracy#": ({ accuracy, frameAccuracy }) =>
    frameAccuracy == null ? formatPercent(accuracy) : `${formatPercent(frameAccuracy)} of frames`,
  "": ({ accuracy, frameAccuracy }) => renderBar(frameAccuracy ?? accuracy),
  "Quality gate": ({ passed }) => (passed == null ? "" : passed ? "passed" : "failed"),
  "Revision#": ({ revision }) => revision,
  Created: ({ createdAt }) => formatDateTime(createdAt),
};
const COMPARISON_COLUMNS = {
  Dataset: ({ id, dataset }) => html`<a href=${buildPageUrl`/comparisons/${id}`}>${dataset}</a>`,
  "Best candidate": ({ best }) => best,
  Created: ({ createdAt }) => formatDateTime(createdAt),
};

/** Shows the most recent evaluations and comparisons: the first page of each list. */
export async function showReportListPage(page) {
  const [evaluations, comparisons] = await Promise.all([
    sendGet(buildApiUrl`/evaluations`),
    sendGet(buildApiUrl`/comparisons`),
  ]);
  page.setContent(
    "Reports",
    () =>
      html`${renderHeading("Reports", "Accuracy of each recipe on held-out actors, newest first.")}
      ${renderCard(
        "Evaluations",
        evaluations.items.length
          ? renderTable(evaluations.items, EVALUATION_COLUMNS)
          : renderEmptyState(html`Open a <a href="#/datasets">dataset</a>, and choose “Evaluate”.`),
      )}
      ${renderCard(
        "Comparisons",
        comparisons.items.length
          ? renderTable(comparisons.items, COMPARISON_COLUMNS)
          : renderEmptyState("Compare presets or subsets of views on a dataset's page."),
      )}`,
  );
}
