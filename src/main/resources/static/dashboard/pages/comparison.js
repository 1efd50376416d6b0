import { buildApiUrl, sendGet } from "../api.js";
import { renderConfidenceIntervals } from "../charts.js";
import {
  buildPageUrl,
  formatDateTime,
  formatPercent,
  html,
  renderCard,
  renderHeading,
  renderTable,
  toPageUrl,
} from "../ui.js";

/** Shows a comparison's candidates, and the accuracy difference of each from the baseline. */
export async function showComparisonPage(page, comparisonId) {
  const { baseline, candidates, source, createdAt } = await sendGet(buildApiUrl`/comparisons/${comparisonId}`);

  function describeDifference({ name, difference }) {
    if (name === baseline) return "baseline";
    if (!difference.clear) return "no significant difference";
    return difference.mean > 0 ? "significantly better" : "significantly worse";
  }

  page.setContent(
    `Comparison on ${source.dataset}`,
    () =>
      html`${renderHeading(
          html`Comparison on <a href=${buildPageUrl`/datasets/${source.dataset}`}>${source.dataset}</a>`,
          `All candidates use the same folds · ${formatDateTime(createdAt)}`,
        )}
        ${renderCard(
          "Ranking",
          renderTable(candidates, {
            Candidate: ({ name, evaluation }) => html`<a href=${toPageUrl(evaluation)}>${name}</a>`,
            "Accuracy#": ({ accuracy }) => formatPercent(accuracy),
            "95% confidence interval#": ({ interval }) =>
              interval && `${formatPercent(interval.low)} to ${formatPercent(interval.high)}`,
            "Difference#": ({ difference }) => formatPercent(difference.mean),
            Result: describeDifference,
          }),
        )}
        <div class="columns">
          ${renderCard(
            `Difference from ${baseline}`,
            html`<p class="muted">
                Paired by actor, with 95% confidence intervals. A difference whose interval includes zero is not
                significant.
              </p>
              ${renderConfidenceIntervals(
                "Differences in accuracy",
                candidates.map(({ name, difference }) => ({ name, ...difference })),
              )}`,
          )}
        </div>`,
  );
}
