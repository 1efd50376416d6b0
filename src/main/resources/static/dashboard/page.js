import { buildApiUrl, ProblemError, sendGet, sendPost } from "./api.js";
import { showConfirmationDialog } from "./confirmation-dialog.js";
import { html, render, renderErrorNotice } from "./ui.js";

/**
 * The state of one page visit: its content, the progress of its running task, and its last error. The router disposes
 * of the page on navigation, after which the page does not render.
 */
export class Page {
  #renderContent = () => html`<p class="muted" role="status">Loading…</p>`;
  #error;
  #progress;
  #isBusy = false;
  #disposalController = new AbortController();

  constructor(element, queryParameters) {
    this.element = element;
    this.queryParameters = queryParameters;
    this.update();
  }

  get isDisposed() {
    return this.#disposalController.signal.aborted;
  }

  /** Whether a handler from `createExclusiveHandler` is running. */
  get isBusy() {
    return this.#isBusy;
  }

  dispose() {
    this.#disposalController.abort();
  }

  /** Calls `cleanUp` on disposal, or immediately if the page is already disposed. */
  onDispose(cleanUp) {
    this.isDisposed ? cleanUp() : this.#disposalController.signal.addEventListener("abort", cleanUp);
  }

  /** Sets the document title and the function that returns the page's template, and renders the page. */
  setContent(title, renderContent) {
    if (!this.isDisposed) {
      document.title = `${title} · Polyview`;
      this.#renderContent = renderContent;
      this.update();
    }
  }

  /** Renders the page from its current state. */
  update() {
    if (!this.isDisposed) {
      // Every handler clears the error, so an empty action dismisses it.
      const dismissError = this.createHandler(() => {});
      const notices = html`<div class="notices">
        ${this.#error && renderErrorNotice(this.#error, dismissError)} ${this.#progress && this.#renderProgressNotice()}
      </div>`;
      render(html`${this.#renderContent()}${notices}`, this.element);
    }
  }

  /** Returns an event handler that clears the last error, awaits `action`, and renders the new state or error. */
  createHandler(action) {
    return async (event) => {
      if (event?.type === "submit") event.preventDefault();
      this.#error = undefined;
      try {
        await action(event);
      } catch (error) {
        if (!(error instanceof ProblemError)) console.error(error);
        this.#error = error;
      }
      this.update();
    };
  }

  /** Like `createHandler`, for a long-running action. The action is skipped while any exclusive handler is running. */
  createExclusiveHandler(action) {
    return this.createHandler(async (event) => {
      if (this.#isBusy) return;
      this.#isBusy = true;
      try {
        const completion = action(event);
        this.update();
        await completion;
      } finally {
        this.#isBusy = false;
        this.#progress = undefined;
      }
    });
  }

  /** Runs `action` periodically until disposal. Polling pauses while an error is shown, because it would clear it. */
  startPolling(action, intervalMilliseconds) {
    const timerId = setInterval(() => this.#error || this.createHandler(action)(), intervalMilliseconds);
    this.onDispose(() => clearInterval(timerId));
  }

  /** Resolves to whether the user chooses the button `actionText`. Disposal cancels the dialog. */
  askConfirmation(message, actionText) {
    return showConfirmationDialog(message, actionText, this.#disposalController.signal);
  }

  /** Shows a progress bar at `fraction`, in [0, 1]. If `jobId` is set, a button cancels that job. */
  showProgress(title, fraction, jobId) {
    this.#progress = { title, fraction, jobId };
    this.update();
  }

  /**
   * Polls `job`, showing its progress, and returns the succeeded job. Throws ProblemError if the job fails or is
   * cancelled, or if the page is disposed first.
   */
  async waitForJob(title, job) {
    while (["queued", "running"].includes(job.state) && !this.isDisposed) {
      this.showProgress(job.state === "queued" ? `${title} (queued)` : title, job.progress, job.id);
      job = await sendGet(buildApiUrl`/jobs/${job.id}?wait=0.3`);
    }
    if (job.state !== "succeeded") throw new ProblemError(job.error ?? { detail: "The job was cancelled." });
    return job;
  }

  /** Returns an object URL for `blob`, which is revoked on disposal. */
  createObjectUrl(blob) {
    const url = URL.createObjectURL(blob);
    this.onDispose(() => URL.revokeObjectURL(url));
    return url;
  }

  #renderProgressNotice() {
    const { title, fraction, jobId } = this.#progress;
    const cancelJob = this.createHandler(() => sendPost(buildApiUrl`/jobs/${jobId}/cancel`));
    return html`<div class="notice row" role="status">
      ${title} <progress aria-label=${title} value=${fraction}></progress>
      ${jobId && html`<button @click=${cancelJob}>Cancel</button>`}
    </div>`;
  }
}
