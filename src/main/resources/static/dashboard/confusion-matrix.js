import { html } from "./ui.js";

/**
 * Renders a confusion matrix with a row for each true label and a column for each predicted label. `selectedCell`,
 * which is optional, and the argument of `onCellSelected` have the form `{ label, predicted }`.
 */
export function renderConfusionMatrix({ labels, counts }, selectedCell, onCellSelected) {
  const renderRow = (label, rowIndex) => {
    const rowTotal = counts[rowIndex].reduce((sum, count) => sum + count, 0);
    return html`<tr>
      <th scope="row">${label}</th>
      ${counts[rowIndex].map((count, columnIndex) => {
        const predicted = labels[columnIndex];
        const description = `${label} predicted as ${predicted}: ${count}`;
        return html`<td>
          ${
            count
              ? html`<button
                  class=${columnIndex === rowIndex ? "correct" : "incorrect"}
                  style="--row-fraction: ${count / rowTotal}"
                  title=${description}
                  aria-label=${description}
                  aria-pressed=${selectedCell?.label === label && selectedCell?.predicted === predicted}
                  @click=${() => onCellSelected({ label, predicted })}
                >
                  ${count}
                </button>`
              : ""
          }
        </td>`;
      })}
    </tr>`;
  };
  return html`<div class="scrollable">
    <table class="confusion-matrix">
      <thead>
        <tr>
          <td></td>
          ${labels.map((label) => html`<th scope="col"><span>${label}</span></th>`)}
        </tr>
      </thead>
      <tbody>
        ${labels.map(renderRow)}
      </tbody>
    </table>
  </div>`;
}
