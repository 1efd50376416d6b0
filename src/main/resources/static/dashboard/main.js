// The dashboard's entry point: a router for URL fragments of the form #/section/name/name?query.
import { apiKeyStore } from "./api.js";
import { Page } from "./page.js";
import { showComparisonPage } from "./pages/comparison.js";
import { showDatasetPage } from "./pages/dataset.js";
import { showDatasetListPage } from "./pages/datasets.js";
import { showJobListPage } from "./pages/jobs.js";
import { showLivePage } from "./pages/live.js";
import { showModelPage } from "./pages/model.js";
import { showModelListPage } from "./pages/models.js";
import { showProjectionPage } from "./pages/projection.js";
import { showReportPage } from "./pages/report.js";
import { showReportListPage } from "./pages/reports.js";
import { showSequencePage } from "./pages/sequence.js";
import { showSignInPage } from "./pages/sign-in.js";
import { html, render, renderHeading } from "./ui.js";

/** Maps the first path segment to its tab title, followed by the page functions for 0, 1 and 2 further segments. */
const ROUTES = new Map([
  ["datasets", ["Datasets", showDatasetListPage, showDatasetPage, showSequencePage]],
  ["evaluations", ["Reports", showReportListPage, showReportPage]],
  ["comparisons", ["Reports", showReportListPage, showComparisonPage]],
  ["models", ["Models", showModelListPage, showModelPage]],
  ["live", ["Models", showModelListPage, showLivePage]],
  ["projections", ["Models", showModelListPage, showProjectionPage]],
  ["jobs", ["Jobs", showJobListPage]],
]);
const SECTION_BY_TAB = { Datasets: "datasets", Reports: "evaluations", Models: "models", Jobs: "jobs" };

const mainElement = document.querySelector("main");
let currentPage;

const showErrorPage = (page, title) =>
  page.setContent(title, () => renderHeading(title, html`Return to the <a href="#/datasets">dataset list</a>.`));
const showNotFoundPage = (page) => showErrorPage(page, "Page not found");

async function showCurrentRoute() {
  const [path, query] = location.hash.slice(2).split("?");
  const [section, ...segments] = (path || "datasets").split("/");
  if (section === "sign-out") {
    apiKeyStore.clear();
    return location.replace("#/datasets");
  }
  const queryParameters = new URLSearchParams(query);
  const [activeTab, ...pageFunctions] = ROUTES.get(section) ?? [];
  const isSignedIn = apiKeyStore.get() && !queryParameters.has("once");
  render(renderHeader(activeTab, isSignedIn), document.querySelector("header"));

  currentPage?.dispose();
  mainElement.replaceChildren(document.createElement("div"));
  mainElement.focus({ preventScroll: true });
  scrollTo(0, 0);
  const page = new Page(mainElement.firstChild, queryParameters);
  currentPage = page;
  await page.createHandler(async () => {
    try {
      const showPage = pageFunctions[segments.length] ?? showNotFoundPage;
      await (isSignedIn ? showPage(page, ...segments.map(decodeURIComponent)) : showSignInPage(page, showCurrentRoute));
    } catch (error) {
      showErrorPage(page, "This page failed to load");
      throw error;
    }
  })();
}

const renderTabs = (activeTab) =>
  Object.entries(SECTION_BY_TAB).map(
    ([tab, section]) => html`<a href="#/${section}" aria-current=${tab === activeTab ? "page" : "false"}>${tab}</a>`,
  );

const renderHeader = (activeTab, isSignedIn) =>
  html`<a class="brand" href="#/datasets"><img src="dashboard/icon.svg" alt="" />Polyview</a> ${
      isSignedIn
        ? html`<nav>${renderTabs(activeTab)}</nav>
            <a class="muted" href="docs">API</a> <a class="muted" href="#/sign-out">Sign out</a>`
        : ""
    }`;

// By default, the browser navigates to a file that is dropped outside a drop zone.
for (const eventType of ["dragover", "drop"]) addEventListener(eventType, (event) => event.preventDefault());
// The second click of a double click would repeat the action, or activate the control that has replaced the first.
const suppressEvent = (event) => {
  event.preventDefault();
  event.stopPropagation();
};
addEventListener(
  "click",
  (event) => event.detail > 1 && event.target.closest("a, button, input, label") && suppressEvent(event),
  { capture: true },
);
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && suppressEvent(event), {
  capture: true,
});
addEventListener("hashchange", showCurrentRoute);
showCurrentRoute();
