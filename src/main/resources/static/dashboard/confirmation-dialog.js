import { html, render } from "./ui.js";

/**
 * Shows a modal dialog, and resolves to whether the user chooses the button `actionText` before `abortSignal` aborts.
 * Cancel has the focus, so that a second press of Enter confirms nothing.
 */
export async function showConfirmationDialog(message, actionText, abortSignal) {
  if (abortSignal.aborted) return false;
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.className = "card";
  dialog.setAttribute("aria-labelledby", "confirmation-message");
  render(
    html`<p id="confirmation-message">${message}</p>
      <form method="dialog" class="row">
        <button autofocus>Cancel</button>
        <button class="primary" value="confirmed">${actionText}</button>
      </form>`,
    dialog,
  );
  abortSignal.addEventListener("abort", () => dialog.close());
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  dialog.remove();
  return dialog.returnValue === "confirmed";
}
