import { buildApiUrl, buildQuery, sendGet } from "./api.js";
import { createEditForm } from "./edit-form.js";
import { buildPageUrl, formatCount, formatList, html, renderEmptyState, renderOptions, renderTable } from "./ui.js";

const PAGE_SIZE = 25;

/**
 * Creates a paginated table of a dataset's sequences, with actor and label filters and a form for bulk edits.
 * Returns `loadSequences`, which fetches the current page of rows, and `renderSequences`, which takes the dataset.
 */
export function createSequenceTable(page, datasetName, onEdited) {
  const filter = { actor: "", label: "" };
  const selectedNames = new Set();
  // A stack of the tokens of all pages up to the current one. The first page has the empty token.
  let pageTokens = [""];
  let sequencePage;
  let latestQuery;

  async function loadSequences() {
    const query = buildQuery({ ...filter, pageSize: PAGE_SIZE, pageToken: pageTokens.at(-1) });
    latestQuery = query;
    const response = await sendGet(buildApiUrl`/datasets/${datasetName}/sequences` + query);
    // Responses may arrive out of order, and the rows must match the filter that an edit applies to.
    if (query === latestQuery) {
      sequencePage = response;
      selectedNames.clear();
    }
  }

  function goToPage(newPageTokens) {
    pageTokens = newPageTokens;
    return loadSequences();
  }

  const goToPreviousPage = page.createHandler(() => goToPage(pageTokens.slice(0, -1)));
  const goToNextPage = page.createHandler(() => goToPage([...pageTokens, sequencePage.nextPageToken]));

  const createFilterHandler = (field) =>
    page.createHandler(({ target }) => {
      filter[field] = target.value;
      return goToPage([""]);
    });

  /** An edit applies to the selected sequences or, if none is selected, to all sequences that match the filter. */
  const getEditTarget = () =>
    selectedNames.size
      ? {
          description: formatCount(selectedNames.size, "selected sequence"),
          selection: { sequences: [...selectedNames] },
        }
      : {
          description: `all sequences matching ${Object.values(filter).filter(Boolean).join(", ")}`,
          selection: {
            select: { actors: filter.actor ? [filter.actor] : null, labels: filter.label ? [filter.label] : null },
          },
        };

  const renderEditForm = createEditForm(page, datasetName, (editedTarget) => {
    if (editedTarget?.selection.select) filter.actor = filter.label = "";
    pageTokens = [""];
    return onEdited();
  });

  const renderCheckbox = ({ name }) =>
    html`<input
      type="checkbox"
      aria-label="Select ${name}"
      .checked=${selectedNames.has(name)}
      @change=${page.createHandler(() => selectedNames.delete(name) || selectedNames.add(name))}
    />`;

  /** The filter's value remains an option even if an edit has left no sequence with it. */
  const renderFilter = (title, field, values) =>
    html`<label
      >${title}
      <select name=${field} @change=${createFilterHandler(field)}>
        <option value="" .selected=${!filter[field]}>All</option>
        ${renderOptions([...new Set([...values, filter[field]])].filter(Boolean), filter[field])}
      </select></label
    >`;

  const columns = {
    "": renderCheckbox,
    Sequence: ({ name }) => html`<a href=${buildPageUrl`/datasets/${datasetName}/${name}`}>${name}</a>`,
    Actor: (sequence) => sequence.actor,
    Label: (sequence) => sequence.label,
    Views: (sequence) => formatList(Object.keys(sequence.views)),
  };

  const renderSequences = (dataset) =>
    html`<div class="row">
        ${renderFilter("Actor", "actor", dataset.actors)} ${renderFilter("Label", "label", dataset.labels)}
      </div>
      ${
        selectedNames.size || filter.actor || filter.label
          ? renderEditForm(getEditTarget())
          : html`<p class="muted">To edit or remove sequences, select them or filter by actor or label.</p>`
      }
      ${sequencePage.items.length ? renderTable(sequencePage.items, columns) : renderEmptyState("No sequences match the filter.")}
      <div class="row">
        <button ?disabled=${pageTokens.length === 1} @click=${goToPreviousPage}>Previous</button>
        <button ?disabled=${!sequencePage.nextPageToken} @click=${goToNextPage}>Next</button>
      </div>`;

  return { loadSequences, renderSequences };
}
