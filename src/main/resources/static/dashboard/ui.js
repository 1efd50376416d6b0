// lit-html inserts interpolated strings as text, so names and labels cannot inject HTML.
import { html } from "../webjars/lit-html/lit-html.js";
export { html, render, svg } from "../webjars/lit-html/lit-html.js";

const MAX_VISIBLE_WARNINGS = 10;

/** Template tag that builds the fragment URL of a dashboard page, percent-encoding each interpolated value. */
export const buildPageUrl = (strings, ...values) =>
  "#" + String.raw({ raw: strings }, ...values.map(encodeURIComponent));

/** Converts an API resource path to a page URL. An import maps to its dataset's page, and a timeline to its model's. */
export const toPageUrl = (resourcePath) =>
  "#" + resourcePath.replace(/^\/v1/, "").replace(/\/(imports|timelines)\/.*/, "");

export const formatPercent = (fraction) => (fraction == null ? "–" : `${(100 * fraction).toFixed(1)}%`);
export const formatDateTime = (timestamp) =>
  new Date(timestamp).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const formatCount = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** Joins the first `maxCount` names with commas, and appends the number of omitted names. */
export const formatList = (names, maxCount = 5) =>
  names.slice(0, maxCount).join(", ") + (names.length > maxCount ? ` and ${names.length - maxCount} more` : "");

/** Returns the submitted form's values by field name, including the value of the submit button. */
export const readFormFields = (submitEvent) =>
  Object.fromEntries(new FormData(submitEvent.target, submitEvent.submitter));

/** Returns a CSS colour. Consecutive hues differ by the golden angle, which keeps any number of series distinct. */
export const getSeriesColor = (index) => `oklch(${index % 2 ? 0.72 : 0.6} 0.15 ${(255 + index * 137.5) % 360})`;

export const renderHeading = (title, subtitle) =>
  html`<h1>${title}</h1>
    <p class="muted">${subtitle}</p>`;

export const renderCard = (title, content) =>
  html`<section class="card">
    <h2>${title}</h2>
    ${content}
  </section>`;

export const renderEmptyState = (message) => html`<p class="empty-state">${message}</p>`;

export const renderWarnings = (warnings) =>
  warnings.slice(0, MAX_VISIBLE_WARNINGS).map((warning) => html`<p class="warning">${warning}</p>`);

export const renderBar = (fraction) => html`<span class="bar"><span style="width: ${100 * fraction}%"></span></span>`;

/** Sets the `selected` property, because a browser ignores the attribute once the user has chosen an option. */
export const renderOptions = (values, selectedValue) =>
  values.map((value) => html`<option value=${value} .selected=${value === selectedValue}>${value}</option>`);

/** Renders a tile for each `[name, value, caption]` entry. */
export const renderMetrics = (metrics) =>
  html`<dl class="metrics">
    ${metrics.map(
      ([name, value, caption]) =>
        html`<div>
          <dt>${name}</dt>
          <dd>${value}</dd>
          <dd class="muted">${caption}</dd>
        </div>`,
    )}
  </dl>`;

/**
 * Renders a row for each item. `columns` maps each column title to a function that returns an item's cell content.
 * A "#" at the end of a title marks a numeric, right-aligned column, and is not displayed.
 */
export function renderTable(items, columns) {
  const getCellClass = (title) => (title.endsWith("#") ? "numeric" : "");
  const columnEntries = Object.entries(columns);
  return html`<div class="scrollable">
    <table>
      <thead>
        <tr>
          ${columnEntries.map(([title]) => html`<th class=${getCellClass(title)}>${title.replace("#", "")}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${items.map(
          (item) =>
            html`<tr>
              ${columnEntries.map(([title, renderCell]) => html`<td class=${getCellClass(title)}>${renderCell(item)}</td>`)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

/** Renders a table with a bar and a percentage for each `[name, fraction]` entry. */
export const renderBarTable = (title, entries) =>
  renderTable(entries, {
    [title]: ([name]) => name,
    "": ([, fraction]) => renderBar(fraction),
    " #": ([, fraction]) => formatPercent(fraction),
  });

export const renderMessageList = (messages) =>
  html`<ul class="message-list">
    ${messages.map((message) => html`<li>${message}</li>`)}
  </ul>`;

export const renderErrorNotice = (error, onDismiss) =>
  html`<div class="notice error row" role="alert">
    ${renderMessageList(error.causes ?? [error.message])}
    ${
      error.status === 401
        ? html`<a href="#/sign-out">Sign in again</a>`
        : html`<button @click=${onDismiss}>Close</button>`
    }
  </div>`;

/**
 * Wraps `content` in a drop target. `onDrop` must read its DataTransfer argument before its first `await`, because the
 * browser invalidates the data after the event.
 */
export function renderDropZone(onDrop, content) {
  const handleDragEvent = (event) => {
    event.preventDefault();
    event.currentTarget.classList.toggle("drag-over", event.type === "dragover");
    if (event.type === "drop") onDrop(event.dataTransfer);
  };
  return html`<div
    class="drop-zone"
    @dragover=${handleDragEvent}
    @dragleave=${handleDragEvent}
    @drop=${handleDragEvent}
  >
    ${content}
  </div>`;
}

/** Renders a button that selects one file or, with `isDirectory`, all files of a directory. */
export const renderFilePicker = (title, onFilesSelected, { isDirectory = false, name = "" } = {}) =>
  html`<label class="button"
    >${title}<input
      class="visually-hidden"
      type="file"
      name=${name}
      ?webkitdirectory=${isDirectory}
      @change=${({ target }) => {
        const files = [...target.files];
        target.value = "";
        if (files.length) onFilesSelected(files);
      }}
  /></label>`;
