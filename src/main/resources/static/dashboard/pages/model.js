import { buildApiUrl, sendDelete, sendGet, sendRequest } from "../api.js";
import { createPredictionForm } from "../prediction-form.js";
import {
  buildPageUrl,
  formatCount,
  formatDateTime,
  formatList,
  html,
  readFormFields,
  renderCard,
  renderHeading,
  renderTable,
  renderWarnings,
} from "../ui.js";

/** Renders `totalCount` squares, and highlights those at `activeIndices`. */
function renderSparsityGrid(title, totalCount, activeIndices) {
  const renderCell = (_, index) => html`<span class=${activeIndices.includes(index) ? "active" : ""}></span>`;
  return html`<p>${title}: ${activeIndices.length} of ${totalCount}</p>
    <div class="sparsity-grid" aria-hidden="true">${Array.from({ length: totalCount }, renderCell)}</div>`;
}

/** Shows one model version. `modelReference` is `name`, `name@version` or `name@alias`. */
export async function showModelPage(page, modelReference) {
  const model = await sendGet(buildApiUrl`/models/${modelReference}`);
  const { name, version } = model;
  const fetchAliases = () => sendGet(buildApiUrl`/models/${name}/aliases`);
  let [versions, aliases] = await Promise.all([sendGet(buildApiUrl`/models/${name}/versions`), fetchAliases()]);
  const renderPredictionForm = createPredictionForm(page, model);

  const assignAlias = page.createExclusiveHandler(async (event) => {
    await sendRequest("PUT", buildApiUrl`/models/${name}/aliases/${readFormFields(event).alias}`, { version });
    aliases = await fetchAliases();
  });

  const downloadModelFile = page.createExclusiveHandler(async () => {
    const href = page.createObjectUrl(await sendGet(buildApiUrl`/models/${name}@${version}/file`));
    Object.assign(document.createElement("a"), { href, download: `${name}-${version}.zip` }).click();
  });

  const deleteVersion = page.createExclusiveHandler(async () => {
    if (await page.askConfirmation(`Delete version ${version} of ${name}?`, "Delete version")) {
      await sendDelete(buildApiUrl`/models/${name}@${version}`);
      location.hash = "#/models";
    }
  });

  const versionColumns = {
    Version: (row) => html`<a href=${buildPageUrl`/models/${name}@${row.version}`}>${name}@${row.version}</a>`,
    Aliases: (row) =>
      aliases
        .filter((alias) => alias.version === row.version)
        .map(({ alias }) => html`<span class="tag">${alias}</span>`),
    Preset: (row) => row.recipe.preset,
    Created: (row) => formatDateTime(row.createdAt),
  };
  const subtitle = [
    `Preset ${model.recipe.preset}`,
    `trained on ${formatCount(model.actors.length, "actor")} of ${model.source.dataset}`,
    `labels: ${formatList(model.labels, 12)}`,
  ].join(" · ");

  page.setContent(
    name,
    () =>
      html`${renderHeading(`${name}, version ${version}`, subtitle)} ${renderWarnings(model.warnings)}
        ${renderCard("Prediction", renderPredictionForm())}
        ${renderCard(
          "Live",
          html`<p>
            <a href=${buildPageUrl`/live/${name}@${version}`}>Recognise actions live</a> from this device's camera or
            motion sensors.
          </p>`,
        )}
        <div class="columns">
          ${renderCard(
            "Versions",
            html`${renderTable(versions.items, versionColumns)}
              <form class="row" @submit=${assignAlias}>
                <label>Alias <input name="alias" placeholder="live" required /></label
                ><button>Assign to version ${version}</button>
              </form>`,
          )}
          ${renderCard(
            "Sparsity",
            html`<p>
                Nonzero HCRF weights: ${model.nonZeroWeightCount.toLocaleString()} of
                ${model.weightCount.toLocaleString()}
              </p>
              ${renderSparsityGrid("Active fused components", model.components, model.survivingComponents)}
              ${renderSparsityGrid("Active hidden states", model.states, model.survivingStates)}`,
          )}
        </div>
        <div class="row">
          <button @click=${downloadModelFile}>Export model file</button>
          <button class="danger" @click=${deleteVersion}>Delete this version</button>
        </div>`,
  );
}
