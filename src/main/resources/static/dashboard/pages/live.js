import { buildApiUrl, ProblemError, sendGet } from "../api.js";
import { openCameraSource } from "../live/camera-source.js";
import { createInputForm } from "../live/input-form.js";
import { openMotionSource } from "../live/motion-source.js";
import { RecentTimeline, WINDOW_SECONDS } from "../live/recent-timeline.js";
import { runStream } from "../live/stream-connection.js";
import { renderTimelineChart, renderTimelineLegend } from "../timeline-chart.js";
import { buildPageUrl, formatPercent, html, renderBar, renderCard, renderHeading, renderWarnings } from "../ui.js";

const INSECURE_ORIGIN_MESSAGE =
  "Browsers provide cameras and motion sensors only to HTTPS pages and to localhost. Serve Polyview over HTTPS.";

/** A phone stops its camera and sensors when its screen turns off. The stream also works if the lock is refused. */
async function holdWakeLock(signal) {
  const lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
  signal.aborted ? lock?.release() : signal.addEventListener("abort", () => lock?.release());
}

const renderPreview = ({ view, video, latestValues }) =>
  html`<figure>
    ${
      video ??
      html`<dl class="sensor-values">
        ${latestValues.map(
          ([name, value]) =>
            html`<div>
              <dt class="muted">${name}</dt>
              <dd>${value.toFixed(2)}</dd>
            </div>`,
        )}
      </dl>`
    }
    <figcaption class="muted">${view}</figcaption>
  </figure>`;

function renderState(state, placeholder) {
  const hasLabel = state?.label != null;
  return html`<div class="live-state">
    <p class="live-label ${hasLabel ? "" : "muted"}" role="status">
      ${state ? (state.label ?? "No action") : placeholder}
    </p>
    <div class=${hasLabel ? "" : "invisible"}>
      ${renderBar(state?.probability ?? 0)}
      <p class="muted">Probability ${formatPercent(state?.probability)}</p>
      <p class=${state?.repetitions == null ? "invisible" : ""}>
        <b class="live-count">${state?.repetitions ?? 0}</b> ${state?.repetitions === 1 ? "repetition" : "repetitions"}
      </p>
    </div>
    ${renderWarnings(state?.warnings ?? [])}
  </div>`;
}

/** Streams this device's camera or motion sensors to a model version, and shows the recognised actions. */
export async function showLivePage(page, modelReference) {
  const model = await sendGet(buildApiUrl`/models/${modelReference}`);
  const { name, version, labels } = model;
  const { listEnabledInputs, renderForm } = createInputForm(page, model);
  let timeline = new RecentTimeline();
  let sources = [];
  /** Defined from Start until the stream has closed. Aborting it releases the devices and ends the stream. */
  let stopController;
  const stopStream = () => stopController?.abort();
  page.onDispose(stopStream);

  function receiveMessage(message) {
    timeline.addMessage(message);
    page.update();
  }

  async function streamInputs(signal) {
    const inputs = listEnabledInputs();
    if (!inputs.length) throw new ProblemError({ detail: "Select at least one input." });
    timeline = new RecentTimeline();
    const opening = Promise.all(
      inputs.map((input) => (input.columns ? openMotionSource : openCameraSource)(input, signal)),
    );
    // Stop must not wait for the user to answer a permission prompt.
    sources = await Promise.race([
      opening,
      new Promise((resolve) => signal.addEventListener("abort", () => resolve([]))),
    ]);
    if (signal.aborted) return;
    holdWakeLock(signal);
    page.update();
    await runStream(model, sources, receiveMessage, signal);
    timeline.discardRuns();
  }

  const startStream = page.createExclusiveHandler(async () => {
    stopController = new AbortController();
    try {
      await streamInputs(stopController.signal);
    } finally {
      stopStream();
      stopController = undefined;
      sources = [];
    }
  });

  function renderTimeline() {
    const endSeconds = Math.max(WINDOW_SECONDS, timeline.state?.seconds ?? 0);
    const axis = { labels, startSeconds: endSeconds - WINDOW_SECONDS, endSeconds };
    return html`${renderTimelineChart([{ segments: timeline.listSegments() }], axis)} ${renderTimelineLegend(labels)}`;
  }

  function renderLiveCard() {
    const isRunning = stopController?.signal.aborted === false;
    return html`<section class="card">
      <div class="live-panel">
        ${isRunning && sources.length ? html`<div class="live-previews">${sources.map(renderPreview)}</div>` : ""}
        ${isRunning ? renderState(timeline.state, "Starting…") : renderState(undefined, "Stopped")}
      </div>
      <button
        class="primary live-toggle"
        ?disabled=${!isSecureContext || (page.isBusy && !isRunning)}
        @click=${isRunning ? page.createHandler(stopStream) : startStream}
      >
        ${isRunning ? "Stop" : "Start"}
      </button>
    </section>`;
  }

  const subtitle = html`Model <a href=${buildPageUrl`/models/${name}@${version}`}>${name}, version ${version}</a> ·
    nothing that is streamed is stored`;
  page.setContent(
    `${name} live`,
    () =>
      html`${renderHeading("Live recognition", subtitle)}
      ${renderWarnings(isSecureContext ? [] : [INSECURE_ORIGIN_MESSAGE])} ${renderLiveCard()}
      ${renderCard("Recent timeline", renderTimeline())} ${renderCard("Inputs", renderForm(page.isBusy))}`,
  );
}
