import { formatSeconds, renderTimelineChart, renderTimelineLegend } from "../timeline-chart.js";
import {
  buildPageUrl,
  formatCount,
  formatPercent,
  html,
  renderBarTable,
  renderCard,
  renderMetrics,
  renderOptions,
  renderTable,
  renderWarnings,
} from "../ui.js";

const RECORDINGS_PER_PAGE = 10;

const ACTOR_COLUMNS = {
  Actor: ({ actor }) => actor,
  "Frame accuracy#": ({ frameAccuracy }) => formatPercent(frameAccuracy),
  "Mean recall#": ({ meanRecall }) => formatPercent(meanRecall),
  "Segment F1#": ({ segmentF1 }) => formatPercent(segmentF1),
};

/** Returns the render function of a timeline report's metrics, and of its true and predicted segments. */
export function createTimelineReport(page, report) {
  const recordings = report.recordings.toSorted((a, b) => (a.frameAccuracy ?? 1) - (b.frameAccuracy ?? 1));
  const segments = recordings.flatMap((recording) => [...recording.trueSegments, ...recording.predictedSegments]);
  const labels = [...new Set(segments.map(({ label }) => label))].sort();
  const actorOptions = report.actors.map(({ actor }) => actor);
  let selectedActor = "";
  let pageIndex = 0;

  const selectActor = page.createHandler(({ target }) => {
    selectedActor = target.value;
    pageIndex = 0;
  });
  const changePage = page.createHandler((offset) => (pageIndex += offset));

  function renderRecording({ actor, seconds, frameAccuracy, trueSegments, predictedSegments, warnings }) {
    const { sequence } = trueSegments[0];
    const details = [actor, formatSeconds(seconds), `frame accuracy ${formatPercent(frameAccuracy)}`];
    return html`<div class="recording">
      <a href=${buildPageUrl`/datasets/${report.source.dataset}/${sequence}`}>${sequence}</a>
      ${trueSegments.length > 1 ? `and ${trueSegments.length - 1} more` : ""}
      <span class="muted">· ${details.join(" · ")}</span>
      ${renderWarnings(warnings)}
      ${renderTimelineChart(
        [
          { name: "True", segments: trueSegments },
          { name: "Predicted", segments: predictedSegments },
        ],
        { labels, endSeconds: seconds },
      )}
    </div>`;
  }

  function renderRecordings() {
    const matches = recordings.filter(({ actor }) => !selectedActor || actor === selectedActor);
    const pageCount = Math.ceil(matches.length / RECORDINGS_PER_PAGE);
    return html`<p class="muted">Lowest frame accuracy first. Time without a true segment is not scored.</p>
      <div class="row">
        <select aria-label="Actor" @change=${selectActor}>
          <option value="">All actors</option>
          ${renderOptions(actorOptions, selectedActor)}
        </select>
        <button ?disabled=${pageIndex === 0} @click=${() => changePage(-1)}>Previous</button>
        <button ?disabled=${pageIndex + 1 >= pageCount} @click=${() => changePage(1)}>Next</button>
        <span class="muted" role="status">
          Page ${pageIndex + 1} of ${pageCount} · ${formatCount(matches.length, "recording")}
        </span>
      </div>
      ${renderTimelineLegend(labels)}
      ${matches.slice(pageIndex * RECORDINGS_PER_PAGE, (pageIndex + 1) * RECORDINGS_PER_PAGE).map(renderRecording)}`;
  }

  const metrics = [
    ["Frame accuracy", formatPercent(report.frameAccuracy), "Labelled time with the correct label"],
    ["Mean recall", formatPercent(report.meanRecall), "All labels weighted equally"],
    ["Segment F1", formatPercent(report.segmentF1), "At an intersection over union of 0.5"],
    ["Sequence accuracy", formatPercent(report.accuracy), "With the true boundaries given"],
  ];
  const labelRecalls = report.labels.map(({ label, frameRecall }) => [label, frameRecall]);

  return () =>
    html`${renderMetrics(metrics)}
      <div class="columns">
        ${renderCard("Metrics by actor", renderTable(report.actors, ACTOR_COLUMNS))}
        ${renderCard("Frame recall by label", renderBarTable("Label", labelRecalls))}
      </div>
      ${renderCard("Recordings", renderRecordings())}`;
}
