import { buildApiUrl, buildQuery, sendGet, sendPost } from "./api.js";
import { formatSeconds, renderTimelineChart } from "./timeline-chart.js";
import {
  formatCount,
  formatPercent,
  html,
  renderBarTable,
  renderDropZone,
  renderEmptyState,
  renderFilePicker,
  renderTable,
  renderWarnings,
} from "./ui.js";

const MAX_VISIBLE_LABELS = 6;
const UNKNOWN_REASON_MESSAGES = new Map([
  ["no-person", "No person was found in the video."],
  ["no-motion", "Nothing moves in the recording."],
  ["too-short", "The recording is much shorter than the actions that the model was trained on."],
  ["out-of-range", "The values are outside the range of the training data."],
  ["novel", "The movement is unlike every action that the model was trained on."],
  ["low-confidence", "No label is probable enough."],
]);

const renderPrediction = ({ label, unknown, unknownReason, repetitions, probabilities, views }) =>
  html`<div role="status">
      <p class="predicted-label">
        ${unknown ? html`Unknown <span class="muted">(most probable: ${label})</span>` : label}
      </p>
      ${repetitions == null ? "" : html`<p>${formatCount(repetitions, "repetition")}</p>`}
      ${unknownReason ? html`<p class="warning">${UNKNOWN_REASON_MESSAGES.get(unknownReason) ?? unknownReason}</p>` : ""}
      ${renderWarnings(Object.entries(views).flatMap(([view, { warning }]) => (warning ? [`View '${view}': ${warning}`] : [])))}
    </div>
    <div class="columns">
      ${renderBarTable(
        "Probability",
        Object.entries(probabilities)
          .sort(([, a], [, b]) => b - a)
          .slice(0, MAX_VISIBLE_LABELS),
      )}
      ${renderBarTable(
        "View weight",
        Object.entries(views).map(([view, { setAside, weight }]) => [view + (setAside ? " (excluded)" : ""), weight]),
      )}
    </div>`;

/**
 * Creates the form that accepts one file for each view of `model`, and shows the model's prediction or timeline for
 * those files. Returns the form's render function.
 */
export function createPredictionForm(page, model) {
  const modelUrl = buildApiUrl`/models/${model.name}@${model.version}`;
  const filesByView = new Map();
  let renderResult;

  /**
   * Assigns a single file to `targetView`. Each of several files is assigned to the view with the longest name that
   * occurs in the file name, or else to the first view without a file, or else to `targetView`.
   */
  const assignFiles = page.createHandler(({ files, targetView }) => {
    renderResult = undefined;
    const viewsLongestFirst = model.views.toSorted((a, b) => b.length - a.length);
    const findViewForFile = (file) =>
      viewsLongestFirst.find((view) => file.name.toLowerCase().includes(view.toLowerCase())) ??
      model.views.find((view) => !filesByView.has(view)) ??
      targetView;
    for (const file of files) filesByView.set(files.length === 1 ? targetView : findViewForFile(file), file);
  });

  const clearForm = page.createHandler(() => {
    filesByView.clear();
    renderResult = undefined;
  });

  function buildFormData() {
    const formData = new FormData();
    filesByView.forEach((file, view) => formData.append(view, file));
    return formData;
  }

  const requestPrediction = page.createExclusiveHandler(async () => {
    const prediction = await sendPost(modelUrl + "/predictions", buildFormData());
    renderResult = () => renderPrediction(prediction);
  });

  const requestTimeline = page.createExclusiveHandler(async () => {
    const job = await sendPost(modelUrl + "/timelines", buildFormData());
    const timeline = await sendGet((await page.waitForJob("Segmenting the recording", job)).result);
    const file = model.layout.views
      .map((view) => view.columns.kind === "video" && filesByView.get(view.name))
      .find(Boolean);
    const video = { file, url: file && page.createObjectUrl(file) };
    renderResult = () => renderTimeline(timeline, video);
  });

  /** `video.file` is undefined if no video view has a file. */
  function renderTimeline({ segments, seconds: durationSeconds, warnings }, video) {
    const seekToSegment = (segment) =>
      video.file && (page.element.querySelector(".timeline-result video").currentTime = segment.startSeconds);
    const transcodeIfUnplayable = page.createExclusiveHandler(async ({ target }) => {
      if (!target.videoWidth && !video.isTranscodeRequested) {
        video.isTranscodeRequested = true;
        page.showProgress("Transcoding the video for this browser", 0);
        const url = buildApiUrl`/playback.mp4` + buildQuery({ fileName: video.file.name });
        video.url = page.createObjectUrl(await sendPost(url, video.file));
      }
    });
    const updatePlayhead = ({ target }) =>
      target.parentElement.style.setProperty("--playhead-position", `${(100 * target.currentTime) / durationSeconds}%`);
    return html`<div class="timeline-result">
      ${renderWarnings(warnings)}
      ${
        video.file &&
        html`<video
          controls
          muted
          src=${video.url}
          @error=${transcodeIfUnplayable}
          @loadedmetadata=${transcodeIfUnplayable}
          @timeupdate=${updatePlayhead}
        ></video>`
      }
      ${renderTimelineChart([{ segments }], {
        labels: model.labels,
        endSeconds: durationSeconds,
        onSelect: video.file && seekToSegment,
        hasPlayhead: Boolean(video.file),
      })}
      ${
        segments.length
          ? renderTable(segments, {
              Action: (segment) =>
                html`<button class="link" @click=${() => seekToSegment(segment)}>${segment.label}</button>`,
              "Start#": (segment) => formatSeconds(segment.startSeconds),
              "End#": (segment) => formatSeconds(segment.endSeconds),
              "Repetitions#": (segment) => segment.repetitions ?? "–",
              "Probability#": (segment) => formatPercent(segment.probability),
            })
          : renderEmptyState("No actions were detected in this recording.")
      }
    </div>`;
  }

  const renderViewInput = (view) =>
    renderDropZone(
      ({ files }) => files.length && assignFiles({ files: [...files], targetView: view }),
      html`<b>${view}</b>
        <span class="muted">${filesByView.get(view)?.name ?? "Drop a recording"}</span>
        ${renderFilePicker("Choose a file", (files) => assignFiles({ files, targetView: view }), { name: view })}`,
    );

  return () => {
    const isDisabled = !filesByView.size || page.isBusy;
    return html`<div class="view-inputs">${model.views.map(renderViewInput)}</div>
      <div class="row">
        <button class="primary" ?disabled=${isDisabled} @click=${requestPrediction}>Classify one action</button>
        <button ?disabled=${isDisabled} @click=${requestTimeline}>Segment a long recording</button>
        <button ?disabled=${isDisabled} @click=${clearForm}>Clear</button>
      </div>
      ${renderResult?.()}`;
  };
}
