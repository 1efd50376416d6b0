import { ProblemError } from "../api.js";

/** The service tracks people at this resolution, so a larger image would only cost bandwidth. */
const MAX_SIDE_PIXELS = 480;
const JPEG_QUALITY = 0.85;
const MAX_CAPTURE_DELAY_MILLISECONDS = 1000;

const MESSAGES_BY_ERROR_NAME = new Map([
  ["NotAllowedError", "Access to the camera was denied. Allow it in the browser's settings for this site."],
  ["NotFoundError", "This device has no camera."],
  ["NotReadableError", "The camera cannot be started. Another program may be using it."],
]);

/**
 * Opens the camera with `facingMode` ("user" or "environment"), or any camera if there is no such one, and releases it
 * when `signal` aborts. Resolves to a source for `runStream`, with the playing `video` element.
 */
export async function openCameraSource({ view, facingMode }, signal) {
  const mediaStream = await navigator.mediaDevices
    .getUserMedia({ video: { facingMode, width: 640, height: 480, frameRate: 30 } })
    .catch((error) => {
      throw new ProblemError({
        detail: MESSAGES_BY_ERROR_NAME.get(error.name) ?? `The camera cannot be opened: ${error.message}`,
      });
    });
  const [track] = mediaStream.getVideoTracks();
  signal.aborted ? track.stop() : signal.addEventListener("abort", () => track.stop());

  const video = Object.assign(document.createElement("video"), {
    srcObject: mediaStream,
    autoplay: true,
    muted: true,
    playsInline: true,
    ariaLabel: `Camera preview of view ${view}`,
    // Only the preview is mirrored, because a model can distinguish left from right.
    className: (track.getSettings().facingMode ?? "user") === "user" ? "mirrored" : "",
  });
  const context = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

  function encodeFrame() {
    const scale = Math.min(1, MAX_SIDE_PIXELS / Math.max(video.videoWidth, video.videoHeight));
    const size = { width: Math.round(scale * video.videoWidth), height: Math.round(scale * video.videoHeight) };
    Object.assign(context.canvas, size);
    context.drawImage(video, 0, 0, size.width, size.height);
    return context.canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1];
  }

  function startSending(connection) {
    let previousSeconds = -Infinity;
    function sendFrame(now, { captureTime }) {
      if (signal.aborted) return;
      video.requestVideoFrameCallback(sendFrame);
      // `now` is rounded to the display's refresh interval, but not every browser has a valid `captureTime`.
      const isCaptureTimeValid = Math.abs(now - captureTime) < MAX_CAPTURE_DELAY_MILLISECONDS;
      const seconds = connection.toSeconds(isCaptureTimeValid ? captureTime : now);
      if (seconds >= 0 && video.videoWidth && connection.acceptsImage(seconds - previousSeconds)) {
        previousSeconds = seconds;
        connection.sendMessage({ type: "image", view, seconds, contentBase64: encodeFrame() });
      }
    }
    video.requestVideoFrameCallback(sendFrame);
    track.addEventListener("ended", () => connection.abortWithError({ detail: "The camera was disconnected." }));
  }

  return { view, startOptions: {}, startSending, video };
}
