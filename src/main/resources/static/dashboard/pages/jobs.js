import { buildApiUrl, sendGet, sendPost } from "../api.js";
import { formatDateTime, html, renderCard, renderEmptyState, renderHeading, renderTable, toPageUrl } from "../ui.js";

const POLL_INTERVAL_MILLISECONDS = 1000;

/** Shows the 50 most recent jobs, and refreshes the list periodically. */
export async function showJobListPage(page) {
  let jobs;

  async function loadJobs() {
    jobs = (await sendGet(buildApiUrl`/jobs?pageSize=50`)).items;
  }

  function renderResultOrProgress(job) {
    if (job.result) return html`<a href=${toPageUrl(job.result)}>Open</a>`;
    if (job.finishedAt) return job.error?.detail;
    const cancelJob = page.createHandler(() => sendPost(buildApiUrl`/jobs/${job.id}/cancel`).then(loadJobs));
    return html`<span class="row"
      ><progress aria-label="Progress" value=${job.progress}></progress>
      <button @click=${cancelJob}>Cancel</button></span
    >`;
  }

  await loadJobs();
  page.startPolling(loadJobs, POLL_INTERVAL_MILLISECONDS);
  page.setContent(
    "Jobs",
    () =>
      html`${renderHeading("Jobs", "Jobs run in the background, and continue when you leave a page.")}
      ${renderCard(
        "Recent jobs",
        jobs.length
          ? renderTable(jobs, {
              Kind: (job) => job.kind,
              State: (job) => html`<span class="tag ${job.state}">${job.state}</span>`,
              "": renderResultOrProgress,
              "Dataset or model": (job) => job.dataset ?? job.model,
              Created: (job) => formatDateTime(job.createdAt),
            })
          : renderEmptyState("No jobs yet. Imports, training runs and evaluations appear here."),
      )}`,
  );
}
