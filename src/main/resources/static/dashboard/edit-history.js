import { buildApiUrl, sendGet, sendPost } from "./api.js";
import { formatCount, html, renderCard } from "./ui.js";

const MAX_VISIBLE_EDITS = 5;

const describeEdit = ({ label, actor, changed }) =>
  `Set ${[label && `label “${label}”`, actor && `actor “${actor}”`].filter(Boolean).join(" and ")} on ${formatCount(changed, "sequence")}`;

const describeSkipped = (count) =>
  count ? ` Skipped because of a later change or removal: ${formatCount(count, "sequence")}.` : "";

/**
 * Creates the list of a dataset's latest edits, each with an Undo button. Returns `loadEdits`, which fetches the list,
 * and `renderEdits`. `onUndone` must reload the dataset.
 */
export function createEditHistory(page, datasetName, onUndone) {
  const editsUrl = buildApiUrl`/datasets/${datasetName}/edits`;
  let edits;
  let undoReport;

  async function loadEdits() {
    undoReport = undefined;
    edits = (await sendGet(`${editsUrl}?pageSize=${MAX_VISIBLE_EDITS}`)).items;
  }

  async function confirmAndUndo({ id, changed, restorable }) {
    const sequences = formatCount(restorable, "sequence");
    if (
      await page.askConfirmation(
        `Restore the former values of ${sequences}?${describeSkipped(changed - restorable)}`,
        `Restore ${sequences}`,
      )
    ) {
      undoReport = await sendPost(`${editsUrl}/${id}/undo`).finally(onUndone);
    }
  }

  const renderEdit = (edit) =>
    html`<div class="row">
      <button ?disabled=${page.isBusy} @click=${page.createExclusiveHandler(() => confirmAndUndo(edit))}>Undo</button>
      <span class="wide">${describeEdit(edit)}</span>
    </div>`;

  const renderUndoReport = ({ restored, skipped }) =>
    html`<p role="status">Restored ${formatCount(restored, "sequence")}.${describeSkipped(skipped)}</p>`;

  const renderEdits = () =>
    edits.length || undoReport
      ? renderCard("Recent edits", html`${undoReport && renderUndoReport(undoReport)} ${edits.map(renderEdit)}`)
      : "";

  return { loadEdits, renderEdits };
}
