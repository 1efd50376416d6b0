import { buildApiUrl, sendGet } from "../api.js";
import { renderAccuracyBoxPlots, renderReliabilityDiagram } from "../charts.js";
import { renderConfusionMatrix } from "../confusion-matrix.js";
import {
  buildPageUrl,
  formatCount,
  formatDateTime,
  formatPercent,
  html,
  renderCard,
  renderEmptyState,
  renderHeading,
  renderMetrics,
  renderTable,
  renderWarnings,
} from "../ui.js";
import { createTimelineReport } from "./timeline-report.js";

const MAX_VISIBLE_ROWS = 50;

const LABEL_COLUMNS = {
  Label: ({ label }) => label,
  "Sequences#": ({ sequenceCount }) => sequenceCount,
  "Precision#": ({ precision }) => formatPercent(precision),
  "Recall#": ({ recall }) => formatPercent(recall),
};

/** Shows an evaluation report of either task, with its quality gate and its warnings. */
export async function showReportPage(page, evaluationId) {
  const report = await sendGet(buildApiUrl`/evaluations/${evaluationId}`);
  const { gate } = report;
  const datasetName = report.source.dataset;
  const isTimeline = report.task === "timeline";
  const title = isTimeline ? "Timeline report" : "Report";
  const renderResults = (isTimeline ? createTimelineReport : createClassificationReport)(page, report);
  const subtitle = [
    report.model ?? `Preset ${report.recipe.preset}`,
    formatCount(report.folds.length, "fold"),
    formatDateTime(report.createdAt),
  ].join(" · ");
  const gateWarnings = (gate?.reasons ?? []).map((reason) => `The quality gate failed: ${reason}.`);

  page.setContent(
    `${title} on ${datasetName}`,
    () =>
      html`${renderHeading(html`${title} on <a href=${buildPageUrl`/datasets/${datasetName}`}>${datasetName}</a>`, subtitle)}
      ${gate ? renderGate(gate) : ""} ${renderWarnings([...gateWarnings, ...report.warnings])} ${renderResults()}`,
  );
}

function renderGate({ passed, thresholds }) {
  const conditions = Object.entries(thresholds)
    .filter(([, minimum]) => minimum != null)
    .map(([metric, minimum]) => `${metric} ≥ ${formatPercent(minimum)}`);
  return html`<p class="row">
    <span class="tag ${passed ? "succeeded" : "failed"}">Quality gate ${passed ? "passed" : "failed"}</span>
    <span class="muted">${conditions.join(" · ")}</span>
  </p>`;
}

/** Returns the render function of the summary metrics, the confusion matrix, and the results by actor and by label. */
function createClassificationReport(page, report) {
  const { accuracy, actors, interval, reliability, restarts: restartCount } = report;
  const datasetName = report.source.dataset;
  const lowestAccuracyActor = actors.reduce((a, b) => (b.accuracy < a.accuracy ? b : a));
  const boxPlots = renderAccuracyBoxPlots(actors);
  const reliabilityDiagram = renderReliabilityDiagram(report.predictions);
  let selectedCell;

  const matchesSelectedCell = ({ label, predicted }) =>
    label === selectedCell?.label && predicted === selectedCell?.predicted;

  const toggleCell = page.createHandler((cell) => {
    selectedCell = matchesSelectedCell(cell) ? undefined : cell;
    page.update();
    page.element.querySelector("#prediction-list").scrollIntoView({ block: "nearest" });
  });

  /** Returns one prediction for each sequence in the selected cell, although each restart has a prediction. */
  function findSelectedPredictions() {
    const predictions = report.predictions.filter(matchesSelectedCell);
    return [...new Map(predictions.map((prediction) => [prediction.sequence, prediction])).values()];
  }

  const predictionColumns = {
    Sequence: ({ sequence, predicted }) =>
      html`<a href=${buildPageUrl`/datasets/${datasetName}/${sequence}?predicted=${predicted}`}>${sequence}</a>`,
    Label: ({ label }) => label,
    Predicted: ({ predicted }) => predicted,
    "Probability#": ({ probability }) => formatPercent(probability),
  };

  /** Lists the sequences in the selected cell or, if no cell is selected, the misclassified sequences. */
  function renderPredictionList() {
    const rows = selectedCell ? findSelectedPredictions() : report.mistakes;
    const title = selectedCell
      ? `“${selectedCell.label}” predicted as “${selectedCell.predicted}”`
      : `Misclassified sequences: ${rows.length.toLocaleString()}`;
    return html`<div id="prediction-list">
      <h3>${title}${rows.length > MAX_VISIBLE_ROWS ? ` (first ${MAX_VISIBLE_ROWS} shown)` : ""}</h3>
      ${
        rows.length
          ? renderTable(rows.slice(0, MAX_VISIBLE_ROWS), predictionColumns)
          : renderEmptyState("All sequences were classified correctly.")
      }
    </div>`;
  }

  const metrics = [
    [
      "Accuracy",
      formatPercent(accuracy),
      interval && `95% confidence interval: ${formatPercent(interval.low)} to ${formatPercent(interval.high)}`,
    ],
    ["Lowest actor accuracy", formatPercent(lowestAccuracyActor.accuracy), lowestAccuracyActor.actor],
    ["Balanced accuracy", formatPercent(report.balancedAccuracy), "All labels weighted equally"],
    [
      "Predicted “unknown”",
      formatPercent(reliability.unknownShare),
      `Accuracy of other predictions: ${formatPercent(reliability.knownAccuracy)}`,
    ],
  ];

  return () =>
    html`${renderMetrics(metrics)}
      ${renderCard(
        "Confusion matrix",
        html`<p class="muted">
            Rows are true labels, and columns are predicted labels. Select a cell to list its sequences.
            ${restartCount > 1 ? `Counts are summed over ${restartCount} restarts.` : ""}
          </p>
          <div class="side-by-side">
            ${renderConfusionMatrix(report.confusion, selectedCell, toggleCell)} ${renderPredictionList()}
          </div>`,
      )}
      <div class="columns">
        ${renderCard(
          "Accuracy by actor",
          html`<p class="muted">
              ${
                restartCount > 1
                  ? `Median, quartiles and range over ${restartCount} restarts.`
                  : "Evaluate with more than one restart to show box plots."
              }
            </p>
            ${boxPlots}`,
        )}
        ${renderCard(
          "Calibration",
          html`<p class="muted">
              The diagonal marks perfect calibration. Expected calibration error:
              ${formatPercent(reliability.calibrationError)}.
            </p>
            ${reliabilityDiagram}`,
        )}
      </div>
      ${renderCard("Metrics by label", renderTable(report.labels, LABEL_COLUMNS))}`;
}
