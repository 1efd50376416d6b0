import { html } from "./ui.js";

/** The constant frame rate of the API's playback.mp4. */
const PLAYBACK_FRAME_RATE = 25;

/** Renders an empty overlay for a video. Its coordinates are fractions of the frame, as in the API's preview. */
export const renderTrackingOverlay = () =>
  html`<svg class="tracking-overlay" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
    <path class="bounding-box" />
    <path class="skeleton" />
  </svg>`;

/** Draws the bounding box and skeleton of the frame that playback.mp4 displays at `videoSeconds`. */
export function drawTrackingOverlay(overlayElement, { frames, bones }, videoSeconds) {
  const { body, landmarks } = findDisplayedFrame(frames, videoSeconds) ?? {};
  const formatLandmark = (index) => `${landmarks[index].x} ${landmarks[index].y}`;
  overlayElement
    .querySelector(".bounding-box")
    .setAttribute("d", body ? `M${body.left} ${body.top}H${body.right}V${body.bottom}H${body.left}Z` : "");
  overlayElement
    .querySelector(".skeleton")
    .setAttribute("d", landmarks ? bones.map((bone) => "M" + bone.map(formatLandmark).join("L")).join("") : "");
}

/** Transcoding rounds each source frame's time to the nearest playback frame. */
function findDisplayedFrame(frames, videoSeconds) {
  // The offset compensates for the browser's truncation of currentTime.
  const playbackIndex = Math.floor((videoSeconds + 0.001) * PLAYBACK_FRAME_RATE);
  return frames.findLast(
    (frame) => Math.round((frame.seconds - frames[0].seconds) * PLAYBACK_FRAME_RATE) <= playbackIndex,
  );
}
