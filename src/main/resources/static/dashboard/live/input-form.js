import { html, renderOptions } from "../ui.js";
import { guessSignals, guessUnits, SIGNALS, UNITS_BY_QUANTITY } from "./motion-signals.js";

const FACING_MODES_BY_TITLE = { "Front camera": "user", "Rear camera": "environment" };

function createTableInput({ name: view, columns: { count, names }, ignoredColumns }) {
  const columnNames = Array.from({ length: count }, (_, index) => names[index] ?? String(index + 1)).filter(
    (name) => !ignoredColumns.includes(name),
  );
  const signals = guessSignals(view, columnNames);
  return {
    view,
    hasColumnNames: names.length > 0,
    columns: columnNames.map((name, index) => ({ name, signal: signals[index], isNegated: false })),
    units: guessUnits(columnNames),
  };
}

/** Enables the first video view or, if there is none, each table view whose signals are known and not yet in use. */
function createDefaultInputs(views) {
  const inputs = views.map((view) =>
    view.columns.kind === "video" ? { view: view.name, facingMode: "user" } : createTableInput(view),
  );
  const cameraInput = inputs.find((input) => input.facingMode);
  const usedSignals = new Set();
  for (const input of inputs) {
    input.isEnabled = cameraInput
      ? input === cameraInput
      : input.columns.every(({ signal }) => signal && !usedSignals.has(signal));
    if (input.isEnabled) input.columns?.forEach(({ signal }) => usedSignals.add(signal));
  }
  return inputs;
}

/**
 * Creates the form that assigns a camera or motion sensors to the views of `model`. The browser stores the choices
 * for all versions with the same columns. An input has either `facingMode` or `columns`.
 */
export function createInputForm(page, model) {
  const defaultInputs = createDefaultInputs(model.layout.views);
  const storageKey = `live-inputs:${model.name}:${JSON.stringify(defaultInputs)}`;
  const inputs = JSON.parse(localStorage.getItem(storageKey)) ?? defaultInputs;

  const createChangeHandler = (applyChange) =>
    page.createHandler(({ target }) => {
      applyChange(target);
      localStorage.setItem(storageKey, JSON.stringify(inputs));
    });

  const renderCheckbox = (title, object, property) =>
    html`<label
      ><input
        type="checkbox"
        .checked=${object[property]}
        @change=${createChangeHandler(({ checked }) => (object[property] = checked))}
      />${title}</label
    >`;

  const renderCameraOptions = (input) =>
    html`<select
      aria-label="Camera of view ${input.view}"
      @change=${createChangeHandler(({ value }) => (input.facingMode = FACING_MODES_BY_TITLE[value]))}
    >
      ${renderOptions(
        Object.keys(FACING_MODES_BY_TITLE),
        Object.keys(FACING_MODES_BY_TITLE).find((title) => FACING_MODES_BY_TITLE[title] === input.facingMode),
      )}
    </select>`;

  const renderColumn = (input, column) =>
    html`<span>${input.hasColumnNames ? "" : "Column "}${column.name}</span>
      <select
        aria-label="Signal of column ${column.name} of view ${input.view}"
        @change=${createChangeHandler(({ value }) => (column.signal = value))}
      >
        ${renderOptions(["", ...SIGNALS.keys()], column.signal)}
      </select>
      ${renderCheckbox("Negate", column, "isNegated")}`;

  const renderUnit = (input, quantity) =>
    html`<label
      >Unit of ${quantity}
      <select name=${quantity} @change=${createChangeHandler(({ value }) => (input.units[quantity] = value))}>
        ${renderOptions(Object.keys(UNITS_BY_QUANTITY[quantity]), input.units[quantity])}
      </select></label
    >`;

  function renderMotionOptions(input) {
    const quantities = new Set(input.columns.flatMap(({ signal }) => SIGNALS.get(signal)?.quantity ?? []));
    return html`<div class="signal-grid">${input.columns.map((column) => renderColumn(input, column))}</div>
      <div class="row">${[...quantities].map((quantity) => renderUnit(input, quantity))}</div>`;
  }

  const renderInput = (input) =>
    html`<div class="live-input">
      ${renderCheckbox(
        html`<span>Send ${input.columns ? "motion sensors" : "a camera"} as <b>${input.view}</b></span>`,
        input,
        "isEnabled",
      )}
      ${input.isEnabled ? (input.columns ? renderMotionOptions : renderCameraOptions)(input) : ""}
    </div>`;

  const listEnabledInputs = () => inputs.filter((input) => input.isEnabled);
  const renderForm = (isDisabled) =>
    html`<fieldset ?disabled=${isDisabled}>${inputs.map(renderInput)}</fieldset>
      ${
        listEnabledInputs().some((input) => input.columns)
          ? html`<p class="muted">
              The signals and units are guessed from the column names, and must match the training data. On the screen,
              x points to the right, y to the top, and z towards you. Wear the phone as the training sensor was worn.
            </p>`
          : ""
      }`;

  return { listEnabledInputs, renderForm };
}
