import { renderLegendItem } from "./charts.js";
import { formatCount, getSeriesColor, html } from "./ui.js";

const MAX_TICK_COUNT = 8;
/** A tick's text is to its right, and would be cut off nearer to the end of the axis. */
const MAX_TICK_PERCENT = 90;
const TICK_STEPS_SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 1800, 3600];

export const formatSeconds = (seconds) => `${seconds.toFixed(1)} s`;

const describeSegment = ({ label, startSeconds, endSeconds, repetitions }) =>
  `${label}, ${formatSeconds(startSeconds)} to ${formatSeconds(endSeconds)}` +
  (repetitions == null ? "" : `, ${formatCount(repetitions, "repetition")}`);

/** Returns the multiples of a round step in [startSeconds, endSeconds]. */
function computeTicks(startSeconds, endSeconds) {
  const minStep = (endSeconds - startSeconds) / MAX_TICK_COUNT;
  const step = TICK_STEPS_SECONDS.find((candidate) => candidate >= minStep) ?? 3600 * Math.ceil(minStep / 3600);
  const firstIndex = Math.ceil(startSeconds / step);
  return Array.from(
    { length: Math.floor(endSeconds / step) - firstIndex + 1 },
    (_, offset) => +((firstIndex + offset) * step).toFixed(1),
  );
}

/**
 * Renders each `{ name, segments }` row over one time axis, from `startSeconds` to `endSeconds`. A segment is
 * `{ label, startSeconds, endSeconds, repetitions? }`, and is clipped to the axis. A row's `name` is optional.
 *
 * A segment's colour depends only on the index of its label in `labels`. With `onSelect`, each segment is a button
 * that calls `onSelect(segment)`. `hasPlayhead` draws a line at the inherited CSS property `--playhead-position`.
 */
export function renderTimelineChart(rows, { labels, startSeconds = 0, endSeconds, onSelect, hasPlayhead = false }) {
  const toPercent = (seconds) =>
    100 * Math.min(1, Math.max(0, (seconds - startSeconds) / (endSeconds - startSeconds || 1)));
  const isVisible = (segment) => segment.endSeconds > startSeconds && segment.startSeconds < endSeconds;

  const ticks = computeTicks(startSeconds, endSeconds).filter((tick) => toPercent(tick) <= MAX_TICK_PERCENT);

  function renderSegment(segment) {
    const left = toPercent(segment.startSeconds);
    const color = getSeriesColor(labels.indexOf(segment.label));
    const description = describeSegment(segment);
    const text = segment.label + (segment.repetitions == null ? "" : ` ×${segment.repetitions}`);
    return html`<li
      title=${description}
      style="left: ${left}%; width: ${toPercent(segment.endSeconds) - left}%; background: ${color}"
    >
      ${
        onSelect
          ? html`<button aria-label=${description} @click=${() => onSelect(segment)}>${text}</button>`
          : html`<span role="img" aria-label=${description}>${text}</span>`
      }
    </li>`;
  }

  return html`<div class="timeline-chart">
    ${rows.map(
      ({ name, segments }) =>
        html`${name && html`<span class="row-name muted" aria-hidden="true">${name}</span>`}
          <div class="timeline">
            <ol aria-label=${name ?? "Segments"}>
              ${segments.filter(isVisible).map(renderSegment)}
            </ol>
            ${hasPlayhead ? html`<div class="playhead"></div>` : ""}
          </div>`,
    )}
    <div class="time-axis muted" aria-hidden="true">
      ${ticks.map((tick) => html`<span style="left: ${toPercent(tick)}%">${tick} s</span>`)}
    </div>
  </div>`;
}

/** Renders the colour that `renderTimelineChart` gives to each of `labels`. */
export const renderTimelineLegend = (labels) =>
  html`<div class="row">${labels.map((label, index) => renderLegendItem(index, label))}</div>`;
