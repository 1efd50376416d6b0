import { formatPercent, getSeriesColor, html, svg } from "./ui.js";

// Lengths in this module are in SVG viewBox units.
const CHART_WIDTH = 480;
const ROW_HEIGHT = 24;
const MAX_LABEL_LENGTH = 20;

/** Returns the linear function that maps [domainMin, domainMax] to [rangeStart, rangeEnd]. */
const createLinearScale = (domainMin, domainMax, rangeStart, rangeEnd) => (value) =>
  rangeStart + ((value - domainMin) / (domainMax - domainMin || 1)) * (rangeEnd - rangeStart);

/** Returns [min, max]. */
const computeExtent = (values) => [
  values.reduce((a, b) => Math.min(a, b), Infinity),
  values.reduce((a, b) => Math.max(a, b), -Infinity),
];

const truncateLabel = (text) => (text.length > MAX_LABEL_LENGTH ? text.slice(0, MAX_LABEL_LENGTH - 1) + "…" : text);
const formatTick = (fraction) => `${+(100 * fraction).toFixed(1)}%`;
const renderChart = (title, height, content) =>
  html`<svg class="chart" viewBox="0 0 ${CHART_WIDTH} ${height}" role="img" aria-label=${title}>${content}</svg>`;

/** Returns at least two evenly spaced, round tick values that cover [min, max]. */
function computeTicks(min, max) {
  const step = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5].find((candidate) => (max - min) / candidate <= 5);
  const lastIndex = Math.ceil(max / step - 1e-9);
  const firstIndex = Math.min(Math.floor(min / step + 1e-9), lastIndex - 1);
  return Array.from({ length: lastIndex - firstIndex + 1 }, (_, offset) => (firstIndex + offset) * step);
}

/**
 * Renders one row for each `{ name, tooltip }` item, over a horizontal percentage axis that covers `extent`.
 * `renderMarks(item, scaleX)` draws the content of a row, centred on y = 0.
 */
function renderRowChart(title, items, extent, renderMarks) {
  const ticks = computeTicks(...extent);
  const plotLeft = 16 + 8.5 * Math.max(...items.map(({ name }) => truncateLabel(name).length));
  const plotBottom = ROW_HEIGHT * items.length;
  const scaleX = createLinearScale(ticks[0], ticks.at(-1), plotLeft, CHART_WIDTH - 24);
  return renderChart(title, plotBottom + ROW_HEIGHT, [
    ticks.map(
      (tick) => svg`<line class="grid-line" x1=${scaleX(tick)} x2=${scaleX(tick)} y2=${plotBottom} />
        <text x=${scaleX(tick)} y=${plotBottom + 16} text-anchor="middle">${formatTick(tick)}</text>`,
    ),
    items.map(
      (item, index) => svg`<g transform="translate(0 ${ROW_HEIGHT * (index + 0.5)})">
        <title>${item.name}: ${item.tooltip}</title>
        <text x=${plotLeft - 12} dy="4" text-anchor="end">${truncateLabel(item.name)}</text>
        ${renderMarks(item, scaleX)}
      </g>`,
    ),
  ]);
}

/** Returns a quantile of values in ascending order, with linear interpolation. `probability` is in [0, 1]. */
function computeQuantile(sortedValues, probability) {
  const position = (sortedValues.length - 1) * probability;
  const lowerValue = sortedValues[Math.floor(position)];
  return lowerValue + (position % 1) * (sortedValues[Math.ceil(position)] - lowerValue);
}

/** Renders a box plot of each actor's accuracy over the restarts, as in Figure 4 of the reference paper. */
export function renderAccuracyBoxPlots(actors) {
  const items = actors.map(({ actor, accuracy, restarts }) => ({
    name: actor,
    tooltip: formatPercent(accuracy),
    sortedAccuracies: restarts.toSorted((a, b) => a - b),
  }));
  const extent = [Math.min(0.9, ...actors.map(({ worst }) => worst)), 1];
  return renderRowChart("Accuracy by actor", items, extent, ({ sortedAccuracies }, scaleX) => {
    const [minX, lowerQuartileX, medianX, upperQuartileX, maxX] = [0, 0.25, 0.5, 0.75, 1].map((probability) =>
      scaleX(computeQuantile(sortedAccuracies, probability)),
    );
    return svg`<line class="whisker" x1=${minX} x2=${maxX} />
      <rect class="filled-mark" x=${lowerQuartileX} y="-7" width=${upperQuartileX - lowerQuartileX} height="14" />
      <circle class="point" cx=${medianX} r="4" />`;
  });
}

/** Renders a forest plot of `{ name, mean, interval }` items. The `{ low, high }` interval is optional. */
export function renderConfidenceIntervals(title, items) {
  const endpoints = items.flatMap(({ mean, interval }) => [mean, interval?.low ?? mean, interval?.high ?? mean]);
  return renderRowChart(
    title,
    items.map((item) => ({ ...item, tooltip: formatPercent(item.mean) })),
    computeExtent([0, ...endpoints]),
    ({ mean, interval }, scaleX) =>
      svg`<line class="reference-line" x1=${scaleX(0)} x2=${scaleX(0)} y1=${-ROW_HEIGHT / 2} y2=${ROW_HEIGHT / 2} />
        <line class="whisker" x1=${scaleX(interval?.low ?? mean)} x2=${scaleX(interval?.high ?? mean)} />
        <circle class="point" cx=${scaleX(mean)} r="4" />`,
  );
}

/**
 * Renders a reliability diagram: accuracy against mean predicted probability, in 10 bins of equal width. The size of a
 * circle grows with the number of predictions in its bin.
 */
export function renderReliabilityDiagram(predictions) {
  const computeMean = (bin, getValue) => bin.reduce((sum, prediction) => sum + getValue(prediction), 0) / bin.length;
  const bins = Object.values(
    Object.groupBy(predictions, ({ probability }) => Math.min(9, Math.floor(10 * probability))),
  );
  const scaleX = createLinearScale(0, 1, 60, CHART_WIDTH - 24);
  const scaleY = createLinearScale(0, 1, 230, 16);
  return renderChart("Accuracy against predicted probability", 270, [
    computeTicks(0, 1).map(
      (tick) => svg`<line class="grid-line" x1=${scaleX(0)} x2=${scaleX(1)} y1=${scaleY(tick)} y2=${scaleY(tick)} />
        <text x=${scaleX(0) - 6} y=${scaleY(tick) + 4} text-anchor="end">${formatTick(tick)}</text>
        <text x=${scaleX(tick)} y="246" text-anchor="middle">${formatTick(tick)}</text>`,
    ),
    svg`<line class="reference-line" x1=${scaleX(0)} y1=${scaleY(0)} x2=${scaleX(1)} y2=${scaleY(1)} />
      <text x=${scaleX(0.5)} y="264" text-anchor="middle">Predicted probability</text>
      <text transform="translate(12 ${scaleY(0.5)}) rotate(-90)" text-anchor="middle">Accuracy</text>`,
    bins.map((bin) => {
      const meanProbability = computeMean(bin, ({ probability }) => probability);
      const accuracy = computeMean(bin, ({ label, predicted }) => label === predicted);
      const radius = 3 + 11 * Math.sqrt(bin.length / predictions.length);
      return svg`<circle class="filled-mark" cx=${scaleX(meanProbability)} cy=${scaleY(accuracy)} r=${radius}>
        <title>Predictions: ${bin.length}</title>
      </circle>`;
    }),
  ]);
}

/**
 * Renders a 3D scatter plot of the first three components of each frame, rotated about the third axis. If
 * `selectedLabel` is set, frames with other labels are dimmed.
 */
export function renderScatterPlot(frames, labels, rotationRadians, selectedLabel) {
  const axisScales = [0, 1, 2].map((axis) =>
    createLinearScale(...computeExtent(frames.map(({ components }) => components[axis] ?? 0)), -1, 1),
  );
  const [sine, cosine] = [Math.sin(rotationRadians), Math.cos(rotationRadians)];
  const projectPoint = ([x, y, z]) => {
    const depth = x * sine + y * cosine;
    return [CHART_WIDTH / 2 + 150 * (x * cosine - y * sine), 180 - 115 * z + 40 * depth];
  };
  const [originX, originY] = projectPoint([-1, -1, -1]);
  return renderChart("Frames in the first three components", 360, [
    [0, 1, 2].map((axis) => {
      const [endX, endY] = projectPoint([-1, -1, -1].with(axis, 1));
      return svg`<line class="reference-line" x1=${originX} y1=${originY} x2=${endX} y2=${endY} />
        <text x=${endX + 4} y=${endY}>${axis + 1}</text>`;
    }),
    frames.map(({ components, label }) => {
      const [x, y] = projectPoint(axisScales.map((scale, axis) => scale(components[axis] ?? 0)));
      const opacity = !selectedLabel || selectedLabel === label ? 0.85 : 0.08;
      return svg`<circle cx=${x} cy=${y} r="1.6" fill=${getSeriesColor(labels.indexOf(label))} opacity=${opacity} />`;
    }),
  ]);
}

/**
 * Renders each `{ column, values }` trace as a line with an independent vertical scale. The lines span `startFraction`
 * to `endFraction` of the chart's width.
 */
export function renderTraces(traces, startFraction, endFraction) {
  return html`<svg
    viewBox="0 0 ${CHART_WIDTH} 160"
    preserveAspectRatio="none"
    role="img"
    aria-label="Sensor values over time"
  >
    ${traces.map(({ column, values }, traceIndex) => {
      const scaleX = createLinearScale(0, values.length - 1, startFraction * CHART_WIDTH, endFraction * CHART_WIDTH);
      const scaleY = createLinearScale(...computeExtent(values), 154, 6);
      const points = values.map((value, sampleIndex) => `${scaleX(sampleIndex)},${scaleY(value)}`).join(" ");
      return svg`<polyline class="trace" stroke=${getSeriesColor(traceIndex)} points=${points}>
        <title>${column}</title>
      </polyline>`;
    })}
  </svg>`;
}

export const renderLegendItem = (seriesIndex, name) =>
  html`<span class="legend-item" style="--series-color: ${getSeriesColor(seriesIndex)}">${name}</span>`;
