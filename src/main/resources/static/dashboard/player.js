import { buildApiUrl, buildQuery, sendGet } from "./api.js";
import { renderLegendItem, renderTraces } from "./charts.js";
import { drawTrackingOverlay, renderTrackingOverlay } from "./tracking-overlay.js";
import { html, renderEmptyState } from "./ui.js";

const MAX_VISIBLE_TRACES = 6;
/** A playing video is resynchronised when its time differs from the player's clock by more than this. */
const MAX_DRIFT_SECONDS = 0.15;

/**
 * Creates a player that shows all views of a sequence, video and sensor, synchronised to one looping clock. The third
 * argument is the API's playback response. Returns the player's render function.
 */
export function createPlayer(page, datasetName, { sequence, seconds: durationSeconds, views }) {
  let currentSeconds = 0;
  let isPlaying = !matchMedia("(prefers-reduced-motion)").matches;
  const panes = views.map((view) => ({ ...view, firstTraceIndex: 0 }));

  for (const pane of panes.filter(({ kind }) => kind === "video")) {
    const clipQuery = buildQuery({ sequence: sequence.name, view: pane.name });
    sendGet(buildApiUrl`/datasets/${datasetName}/playback.mp4` + clipQuery)
      .then(async (videoBlob) => {
        pane.videoUrl = page.createObjectUrl(videoBlob);
        page.update();
        pane.preview = await sendGet(buildApiUrl`/datasets/${datasetName}/preview` + clipQuery);
      })
      .catch((error) => {
        pane.errorMessage = error.message;
        page.update();
      });
  }

  /** Synchronises a pane's video and its tracking overlay to the clock. Does nothing if no video is loaded. */
  function synchronizeVideo(pane, paneElement) {
    const video = paneElement.querySelector("video");
    if (!video?.duration) return;
    const clipSeconds = pane.endSeconds - pane.startSeconds;
    const playedFraction = Math.min(1, Math.max(0, (currentSeconds - pane.startSeconds) / (clipSeconds || 1)));
    const targetSeconds = playedFraction * video.duration;
    const shouldPlay = isPlaying && playedFraction > 0 && playedFraction < 1;
    video.playbackRate = Math.min(16, Math.max(0.1, video.duration / clipSeconds));
    if (!video.seeking && Math.abs(video.currentTime - targetSeconds) > (shouldPlay ? MAX_DRIFT_SECONDS : 0.01)) {
      video.currentTime = targetSeconds;
    }
    // The promise from play() is rejected if pause() interrupts it, which is harmless.
    if (video.paused === shouldPlay) shouldPlay ? video.play().catch(() => {}) : video.pause();

    // During a seek, currentTime is already the target, but the previous frame is still displayed.
    if (pane.preview && !video.seeking) {
      drawTrackingOverlay(paneElement.querySelector(".tracking-overlay"), pane.preview, video.currentTime);
    }
  }

  /** Runs on every animation frame. The clock advances only after every video has loaded or failed. */
  function updatePlayback(previousMilliseconds, nowMilliseconds) {
    const playerElement = page.element.querySelector(".player");
    if (playerElement) {
      if (isPlaying && panes.every((pane) => pane.kind !== "video" || pane.videoUrl || pane.errorMessage)) {
        currentSeconds = (currentSeconds + (nowMilliseconds - previousMilliseconds) / 1000) % (durationSeconds || 1);
      }
      playerElement.style.setProperty("--playhead-position", `${(100 * currentSeconds) / durationSeconds}%`);
      playerElement.querySelector("[type=range]").value = currentSeconds;
      playerElement.querySelectorAll("figure").forEach((element, index) => synchronizeVideo(panes[index], element));
    }
    if (!page.isDisposed) requestAnimationFrame((timestamp) => updatePlayback(nowMilliseconds, timestamp));
  }
  requestAnimationFrame((timestamp) => updatePlayback(timestamp, timestamp));

  const renderVideoPane = (pane) =>
    html`<figure>
      <div class="pane-content">
        ${
          pane.videoUrl
            ? html`<video muted playsinline src=${pane.videoUrl} aria-label=${pane.name}></video>
                ${renderTrackingOverlay()}`
            : renderEmptyState(pane.errorMessage ?? "Loading…")
        }
      </div>
      <figcaption>${pane.name}</figcaption>
    </figure>`;

  function renderSensorPane(pane) {
    const endIndex = pane.firstTraceIndex + MAX_VISIBLE_TRACES;
    const visibleTraces = pane.traces.slice(pane.firstTraceIndex, endIndex);
    const showNextTraces = page.createHandler(
      () => (pane.firstTraceIndex = endIndex < pane.traces.length ? endIndex : 0),
    );
    const toFraction = (seconds) => seconds / (durationSeconds || 1);
    return html`<figure class="sensor-pane">
      <div class="pane-content">
        ${renderTraces(visibleTraces, toFraction(pane.startSeconds), toFraction(pane.endSeconds))}
        <div class="playhead"></div>
      </div>
      <figcaption class="row">
        ${pane.name} ${visibleTraces.map(({ column }, index) => renderLegendItem(index, column))}
        ${pane.traces.length > MAX_VISIBLE_TRACES ? html`<button @click=${showNextTraces}>Next columns</button>` : ""}
      </figcaption>
    </figure>`;
  }

  const renderPane = (pane) => (pane.kind === "video" ? renderVideoPane(pane) : renderSensorPane(pane));
  const togglePlayback = page.createHandler(() => (isPlaying = !isPlaying));
  const seekAndPause = page.createHandler(({ target }) => {
    currentSeconds = target.valueAsNumber;
    isPlaying = false;
  });

  return () =>
    html`<div class="player card">
      <div class="panes">${panes.map(renderPane)}</div>
      <div class="row">
        <button @click=${togglePlayback}>${isPlaying ? "Pause" : "Play"}</button>
        <input class="wide" type="range" aria-label="Time" max=${durationSeconds} step="0.04" @input=${seekAndPause} />
        <span class="muted">${durationSeconds.toFixed(1)} s</span>
      </div>
    </div>`;
}
