import { buildApiUrl, ProblemError, sendPost } from "./api.js";
import { formatCount, html, readFormFields } from "./ui.js";

/**
 * Creates the controls that set the label or actor of several sequences, or remove them. Returns their render function,
 * which takes the target: `{ description, selection }`, where `selection` has the request's `sequences` or `select`.
 * `onEdited` must reload the dataset. It receives the target, or nothing if the edit was rejected.
 */
export function createEditForm(page, datasetName, onEdited) {
  const editsUrl = buildApiUrl`/datasets/${datasetName}/edits`;

  /** Counts the sequences in a dry run, and asks. The service rejects the edit if the dataset changes meanwhile. */
  async function confirmAndEdit(target, change) {
    const request = { ...target.selection, ...change };
    const { changed, removed, revision } = await sendPost(editsUrl, { ...request, dryRun: true });
    const [[field, value]] = Object.entries(change);
    const sequences = formatCount(changed + removed, "sequence");
    if (!changed && !removed)
      throw new ProblemError({ detail: `These sequences already have the ${field} “${value}”.` });
    const isConfirmed = await (removed
      ? page.askConfirmation(
          `Remove ${sequences} and permanently delete the recordings? This cannot be undone.`,
          `Remove ${sequences}`,
        )
      : page.askConfirmation(`Set the ${field} of ${sequences} to “${value}”?`, `Change ${sequences}`));
    if (isConfirmed) {
      await sendPost(editsUrl, { ...request, expectedRevision: revision }).catch(explainConflict);
      await onEdited(target);
    }
  }

  async function explainConflict(error) {
    if (error.status !== 409) throw error;
    await onEdited();
    throw new ProblemError({ detail: "The dataset changed before you confirmed, so nothing was edited. Try again." });
  }

  // Each field has its own form, because Enter activates the first submit button of a form.
  const renderFieldForm = (target, field) =>
    html`<form
      class="row"
      @submit=${page.createExclusiveHandler((event) => confirmAndEdit(target, readFormFields(event)))}
    >
      <input name=${field} aria-label="New ${field}" placeholder="New ${field}" required />
      <button ?disabled=${page.isBusy}>Set ${field}</button>
    </form>`;

  return (target) =>
    html`<div class="row">
      <span>Edit ${target.description}:</span>
      ${renderFieldForm(target, "label")} ${renderFieldForm(target, "actor")}
      <button
        class="danger"
        ?disabled=${page.isBusy}
        @click=${page.createExclusiveHandler(() => confirmAndEdit(target, { remove: true }))}
      >
        Remove
      </button>
    </div>`;
}
