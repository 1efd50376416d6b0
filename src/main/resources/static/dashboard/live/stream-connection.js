import { apiKeyStore, buildApiUrl, ProblemError } from "../api.js";

const MIN_IMAGE_INTERVAL_SECONDS = 1 / 40;
const END_TIMEOUT_MILLISECONDS = 10_000;

/**
 * The network's buffers can hold many seconds of images that `bufferedAmount` does not count. While the latest state
 * is older than this limit, images are therefore sent at the longer interval.
 */
const MAX_LAG_SECONDS = 1.5;
const LAGGING_IMAGE_INTERVAL_SECONDS = 0.09;

/**
 * Streams `sources` to `model`, and passes each `state` and `segment` message to `onMessage`. A source is
 * `{ view, startOptions, startSending(connection) }`.
 *
 * When `signal` aborts, the stream ends after the service's pending messages, and the promise resolves. It rejects
 * with a ProblemError if the service reports an error, or the connection is lost.
 */
export function runStream(model, sources, onMessage, signal) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const url = new URL(buildApiUrl`/models/${model.name}@${model.version}/stream`, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const socket = new WebSocket(url);
  let originMilliseconds;
  let receivedSeconds = Infinity;

  const connection = {
    /** Converts a time on the clock of `performance.now` to the stream's clock. */
    toSeconds: (milliseconds) => Math.round(10 * (milliseconds - originMilliseconds)) / 10_000,
    sendMessage: (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message)),
    abortWithError: (problem) => reject(new ProblemError(problem)),
    /** Returns whether to send an image that is `intervalSeconds` after the view's previous one. */
    acceptsImage(intervalSeconds) {
      const isLagging = connection.toSeconds(performance.now()) - receivedSeconds > MAX_LAG_SECONDS;
      const minIntervalSeconds = isLagging ? LAGGING_IMAGE_INTERVAL_SECONDS : MIN_IMAGE_INTERVAL_SECONDS;
      return socket.bufferedAmount === 0 && intervalSeconds >= minIntervalSeconds;
    },
  };

  socket.onopen = () => {
    originMilliseconds = performance.now();
    const views = Object.fromEntries(sources.map(({ view, startOptions }) => [view, startOptions]));
    connection.sendMessage({ type: "start", key: apiKeyStore.get(), views });
    sources.forEach((source) => source.startSending(connection));
  };
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.type === "error") return connection.abortWithError(message.problem);
    receivedSeconds = message.receivedSeconds ?? receivedSeconds;
    onMessage(message);
  };
  socket.onclose = () => {
    if (signal.aborted) return resolve();
    // A browser does not reveal the status of a refused handshake.
    const detail =
      originMilliseconds === undefined
        ? "Cannot open a stream. The service may be stopped or at its limit of streams, or a proxy may block WebSockets."
        : "The connection to the Polyview service was lost.";
    connection.abortWithError({ detail });
  };
  signal.addEventListener("abort", () => {
    if (socket.readyState !== WebSocket.OPEN) return resolve();
    connection.sendMessage({ type: "end" });
    setTimeout(resolve, END_TIMEOUT_MILLISECONDS);
  });
  return promise.finally(() => socket.close());
}
