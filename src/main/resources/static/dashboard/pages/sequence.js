import { buildApiUrl, buildQuery, sendGet, sendPost } from "../api.js";
import { createPlayer } from "../player.js";
import { buildPageUrl, html, readFormFields, renderHeading, renderOptions } from "../ui.js";

/** Plays a sequence, with a form that changes its label. Links from reports set the query parameter `predicted`. */
export async function showSequencePage(page, datasetName, sequenceName) {
  const [playback, { labels }] = await Promise.all([
    sendGet(buildApiUrl`/datasets/${datasetName}/playback` + buildQuery({ sequence: sequenceName })),
    sendGet(buildApiUrl`/datasets/${datasetName}`),
  ]);
  const renderPlayer = createPlayer(page, datasetName, playback);
  const predictedLabel = page.queryParameters.get("predicted");
  const datasetLink = html`<a href=${buildPageUrl`/datasets/${datasetName}`}>${datasetName}</a>`;
  let { label } = playback.sequence;

  const relabelSequence = page.createExclusiveHandler(async (event) => {
    const newLabel = readFormFields(event).label;
    await sendPost(buildApiUrl`/datasets/${datasetName}/edits`, { sequences: [sequenceName], label: newLabel });
    label = newLabel;
  });

  page.setContent(
    sequenceName,
    () =>
      html`${renderHeading(sequenceName, html`<b>${label}</b> by ${playback.sequence.actor}, in ${datasetLink}`)}
        ${
          predictedLabel && predictedLabel !== label
            ? html`<p class="warning">The model predicted <b>${predictedLabel}</b>.</p>`
            : ""
        }
        ${renderPlayer()}
        <form class="row" @submit=${relabelSequence}>
          <label
            >Label
            <select name="label">
              ${renderOptions(labels, label)}
            </select></label
          ><button>Relabel</button>
        </form>`,
  );
}
