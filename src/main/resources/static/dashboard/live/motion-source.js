import { ProblemError } from "../api.js";
import { readColumn } from "./motion-signals.js";

const SENSOR_TIMEOUT_MILLISECONDS = 3000;
const MESSAGE_INTERVAL_MILLISECONDS = 100;
const NO_SENSOR_MESSAGE = "This device has no motion sensors, or the browser blocks them. Open this page on a phone.";

/** Safari on iOS grants the permission only while it handles a click, so no `await` may precede this call. */
async function requestPermission() {
  if (!window.DeviceMotionEvent) throw new ProblemError({ detail: NO_SENSOR_MESSAGE });
  const permission = await DeviceMotionEvent.requestPermission?.().catch(() => "denied");
  if (permission === "denied") {
    throw new ProblemError({
      detail: "Access to the motion sensors was denied. Allow it in the browser's settings, or restart the browser.",
    });
  }
}

/** Resolves when an event has a value for each of `columns`. The first events may lack some sensors. */
function waitForSensors(columns, readFrame, signal) {
  const { promise, resolve, reject } = Promise.withResolvers();
  let missingColumns = columns;
  function checkEvent(event) {
    const frame = readFrame(event);
    missingColumns = columns.filter((_, index) => frame[index] === null);
    if (!missingColumns.length) resolve();
  }
  addEventListener("devicemotion", checkEvent, { signal });
  setTimeout(() => {
    const signalNames = missingColumns.map((column) => column.signal).join(", ");
    const detail = missingColumns.length < columns.length ? `This device lacks: ${signalNames}.` : NO_SENSOR_MESSAGE;
    reject(new ProblemError({ detail }));
  }, SENSOR_TIMEOUT_MILLISECONDS);
  return promise.finally(() => removeEventListener("devicemotion", checkEvent));
}

/**
 * Reads the motion sensors as the `columns` of a table view, until `signal` aborts. Resolves to a source for
 * `runStream`, whose `latestValues` are pairs of a column name and its value.
 */
export async function openMotionSource({ view, columns, hasColumnNames, units }, signal) {
  const unassignedColumn = columns.find((column) => !column.signal);
  if (unassignedColumn) {
    throw new ProblemError({ detail: `Select a signal for column '${unassignedColumn.name}' of view '${view}'.` });
  }
  const readFrame = (event) => columns.map((column) => readColumn(event, column, units));
  await requestPermission();
  await waitForSensors(columns, readFrame, signal);

  function startSending(connection) {
    const message = { type: "frames", view, frames: [], seconds: [] };
    let previousSeconds = 0;
    let sendMilliseconds = 0;
    function addEvent(event) {
      const frame = readFrame(event);
      const seconds = connection.toSeconds(event.timeStamp);
      // Browsers round timestamps, so consecutive events can have equal ones.
      if (seconds <= previousSeconds || frame.includes(null)) return;
      previousSeconds = seconds;
      message.frames.push(frame);
      message.seconds.push(seconds);
      if (event.timeStamp - sendMilliseconds >= MESSAGE_INTERVAL_MILLISECONDS) {
        sendMilliseconds = event.timeStamp;
        connection.sendMessage(message);
        Object.assign(message, { frames: [], seconds: [] });
        source.latestValues = columns.map(({ name }, index) => [name, frame[index]]);
      }
    }
    addEventListener("devicemotion", addEvent, { signal });
  }

  const startOptions = hasColumnNames ? { columns: columns.map(({ name }) => name) } : {};
  const source = { view, startOptions, startSending, latestValues: [] };
  return source;
}
