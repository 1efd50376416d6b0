import { buildApiUrl, sendGet } from "../api.js";
import { renderLegendItem, renderScatterPlot } from "../charts.js";
import { formatCount, formatList, html, renderCard, renderHeading } from "../ui.js";

const INITIAL_ROTATION_RADIANS = 0.6;

/** Shows a rotatable scatter plot of sample frames in a projection's first three components. */
export async function showProjectionPage(page, projectionName) {
  const [{ recipe, components: componentCount, views, source }, { frames }] = await Promise.all([
    sendGet(buildApiUrl`/projections/${projectionName}`),
    sendGet(buildApiUrl`/projections/${projectionName}/frames`),
  ]);
  const labels = [...new Set(frames.map(({ label }) => label))].sort();
  const subtitle = `Preset ${recipe.preset} · ${formatCount(componentCount, "component")} from ${formatList(views)} of ${source.dataset}`;
  let rotationRadians = INITIAL_ROTATION_RADIANS;
  let selectedLabel;

  const setRotation = page.createHandler(({ target }) => (rotationRadians = target.valueAsNumber));

  function renderLabelButton(label, index) {
    const toggleLabel = page.createHandler(() => (selectedLabel = label === selectedLabel ? undefined : label));
    return html`<button aria-pressed=${label === selectedLabel} @click=${toggleLabel}>
      ${renderLegendItem(index, label)}
    </button>`;
  }

  page.setContent(
    projectionName,
    () =>
      html`${renderHeading(projectionName, subtitle)}
      ${renderCard(
        "First three components",
        html`<p class="muted">
            Each point is a frame. The projection was fitted without labels. Select a label to highlight its frames.
          </p>
          <div class="row">${labels.map(renderLabelButton)}</div>
          <div class="scatter-plot">
            ${renderScatterPlot(frames, labels, rotationRadians, selectedLabel)}
            <label class="row"
              >Rotation
              <input
                class="wide"
                type="range"
                max="6.28"
                step="0.04"
                value=${INITIAL_ROTATION_RADIANS}
                @input=${setRotation}
            /></label>
          </div>`,
      )}`,
  );
}
