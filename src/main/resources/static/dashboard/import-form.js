import { buildApiUrl, fetchAllItems, ProblemError, sendGet, sendPost } from "./api.js";
import {
  formatCount,
  formatList,
  html,
  readFormFields,
  renderDropZone,
  renderFilePicker,
  renderMessageList,
  renderTable,
  renderWarnings,
} from "./ui.js";

const UPLOAD_PART_BYTES = 8 << 20;
const MAX_LISTABLE_ZIP_BYTES = 1 << 28;
const MAX_ZIP_ENTRY_COUNT = 0xffff;
// The browser's 2 GiB buffer limit, minus 64 MiB for zip headers.
const MAX_ZIP_CONTENT_BYTES = 2 ** 31 - 2 ** 26;
const MAX_PREVIEW_ROWS = 8;
const MANIFEST_PATH_PATTERN = /(^|\/)manifest\.(csv|tsv|xlsx)$/i;
const HIDDEN_PATH_PATTERN = /(^|\/)\./;

/** Returns `{ path, file }` for each file under a dropped FileSystemEntry, recursively. */
async function listFiles(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = entry.createReader();
  const readBatch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const files = [];
  for (let batch = await readBatch(); batch.length; batch = await readBatch()) {
    files.push(...(await Promise.all(batch.map(listFiles))).flat());
  }
  return files;
}

/**
 * Packs `{ path, file }` entries into a zip, and returns `{ blob, paths }`. A single zip file is used unchanged; its
 * `paths` is null if it is too large to list or is unreadable.
 */
async function createArchive(files, onProgress) {
  await import("../webjars/jszip/dist/jszip.min.js");
  if (files.length === 1 && /\.zip$/i.test(files[0].path)) {
    // JSZip loads the entire zip into memory to list it. The service reports the error if the zip is invalid.
    const blob = files[0].file;
    const zip = blob.size < MAX_LISTABLE_ZIP_BYTES && (await JSZip.loadAsync(blob).catch(() => null));
    return { blob, paths: zip ? Object.keys(zip.files).filter((path) => !path.endsWith("/")) : null };
  }
  const totalBytes = files.reduce((sum, { file }) => sum + file.size, 0);
  if (files.length > MAX_ZIP_ENTRY_COUNT || totalBytes > MAX_ZIP_CONTENT_BYTES) {
    const formatFileAndByteCounts = (fileCount, bytes) =>
      `${formatCount(fileCount, "file")}, ${formatCount(bytes, "byte")}`;
    throw new ProblemError({
      detail:
        `The directory (${formatFileAndByteCounts(files.length, totalBytes)}) exceeds the maximum that the browser can zip ` +
        `(${formatFileAndByteCounts(MAX_ZIP_ENTRY_COUNT, MAX_ZIP_CONTENT_BYTES)}). Drop a zip file, or use 'polyview import'.`,
    });
  }
  const zip = new JSZip();
  files.forEach(({ path, file }) => zip.file(path, file));
  return {
    blob: await zip.generateAsync({ type: "blob" }, ({ percent }) => onProgress(percent / 100)),
    paths: files.map(({ path }) => path),
  };
}

const PREVIEW_COLUMNS = {
  Sequence: (sequence) => sequence.name,
  Actor: (sequence) => sequence.actor,
  Label: (sequence) => sequence.label,
  Views: (sequence) => formatList(Object.keys(sequence.files)),
};

const renderDryRunReport = ({ added, changed, skipped, removed, problems, sequences, unusedFiles, warnings }) =>
  html`<p role="status">
      <b>${formatCount(added, "sequence")} to add</b>, ${changed} to update, and ${skipped} already imported.
      ${removed ? `${formatCount(removed, "sequence")} of earlier frame labels will be deleted.` : ""}
      ${unusedFiles.length ? `Unused files: ${formatList(unusedFiles, 3)}.` : ""}
    </p>
    ${problems.length ? html`<div class="warning"><b>Fix these errors before importing:</b>${renderMessageList(problems)}</div>` : ""}
    ${renderWarnings(warnings)}
    ${sequences.length ? renderTable(sequences.slice(0, MAX_PREVIEW_ROWS), PREVIEW_COLUMNS) : ""}`;

/**
 * Creates the form that selects files, validates them in a dry run, and imports them. If `existingDatasetName` is
 * undefined, the form has a name field and creates the dataset. `onImported` receives the dataset's name. Returns the
 * form's render function.
 */
export function createImportForm(page, existingDatasetName, onImported) {
  // Undefined until files are selected. Later steps add `upload`, `dryRunReport` and `hasSimilarLabels`.
  let pendingImport;

  const prepareImport = page.createExclusiveHandler(async (filesOrPromise) => {
    const files = (await filesOrPromise).filter(({ path }) => !HIDDEN_PATH_PATTERN.test(path));
    if (!files.length) throw new ProblemError({ detail: "The selection contains no files. Hidden files are skipped." });
    const archive = await createArchive(files, (fraction) => page.showProgress("Creating zip file", fraction));
    const rootName = files[0].path.split("/")[0].replace(/\.zip$/i, "");
    pendingImport = {
      ...archive,
      suggestedName: rootName.replace(/[^\w.-]+/g, "-").replace(/^[_.-]+/, ""),
      hasManifest: archive.paths?.some((path) => MANIFEST_PATH_PATTERN.test(path)),
    };
  });

  /** Prevents an import for a new dataset from adding to an existing one. */
  async function requireUnusedName(datasetName) {
    const datasets = await fetchAllItems(buildApiUrl`/datasets`);
    if (datasets.some(({ name, sequenceCount }) => name === datasetName && sequenceCount)) {
      throw new ProblemError({
        detail: `The dataset '${datasetName}' already exists. Choose another name, or import on its page.`,
      });
    }
  }

  /** Uploads the archive in parts, and returns the SHA-256 hash of each part. */
  async function uploadArchive(datasetName) {
    const { blob } = pendingImport;
    const partHashes = [];
    for (let offset = 0; offset < blob.size; offset += UPLOAD_PART_BYTES) {
      page.showProgress("Uploading", offset / blob.size);
      const part = blob.slice(offset, offset + UPLOAD_PART_BYTES);
      partHashes.push((await sendPost(buildApiUrl`/datasets/${datasetName}/parts`, part)).sha256);
    }
    return partHashes;
  }

  const submitImport = page.createExclusiveHandler(async (event) => {
    const { name: datasetName = existingDatasetName, pattern, replace, similarLabels, step } = readFormFields(event);
    const dryRun = step === "validate";
    if (!existingDatasetName) await requireUnusedName(datasetName);
    if (pendingImport.upload?.datasetName !== datasetName) {
      pendingImport.upload = { datasetName, partHashes: await uploadArchive(datasetName) };
    }
    const job = await sendPost(buildApiUrl`/datasets/${datasetName}/imports/json`, {
      parts: pendingImport.upload.partHashes,
      pattern: pattern || null,
      replace: !!replace,
      similarLabels: similarLabels || null,
      create: !existingDatasetName,
      dryRun,
    });
    if (!dryRun) pendingImport.upload = pendingImport.dryRunReport = undefined;
    const report = await sendGet((await page.waitForJob(dryRun ? "Validating files" : "Importing", job)).result);
    if (dryRun) {
      pendingImport.dryRunReport = report;
      pendingImport.hasSimilarLabels ||= report.problems.some((problem) => problem.includes("similarLabels"));
    } else {
      pendingImport = undefined;
      await onImported(datasetName);
    }
  });

  const discardImport = page.createHandler(() => (pendingImport = undefined));

  const clearDryRunReport = page.createHandler(() => (pendingImport.dryRunReport = undefined));

  const renderForm = ({ paths, hasManifest, suggestedName, dryRunReport, hasSimilarLabels }) =>
    html`<form @submit=${submitImport} @input=${clearDryRunReport}>
      <p>
        ${paths ? html`${formatCount(paths.length, "file")}, such as <code>${paths.at(-1)}</code>.` : ""}
        ${
          hasManifest
            ? "The manifest specifies the actor, label and view of each file."
            : "The pattern extracts the actor, label and view from each file path."
        }
      </p>
      <div class="row">
        ${existingDatasetName ? "" : html`<label>Dataset <input name="name" required value=${suggestedName} /></label>`}
        ${
          hasManifest
            ? ""
            : html`<label class="wide">
                Pattern <input name="pattern" ?required=${paths} placeholder="{actor}/{label}_{take}_{view}.mp4" />
              </label>`
        }
        ${
          existingDatasetName
            ? html`<label><input type="checkbox" name="replace" /> Replace sequences with the same name</label>`
            : ""
        }
        ${
          hasSimilarLabels
            ? html`<label
                >Similar labels
                <select name="similarLabels">
                  <option value="">Reject</option>
                  <option value="merge">Merge</option>
                  <option value="keep">Keep separate</option>
                </select></label
              >`
            : ""
        }
        <button name="step" value="validate" class=${dryRunReport ? "" : "primary"} ?disabled=${page.isBusy}>
          Validate
        </button>
        <button
          name="step"
          value="import"
          class="primary"
          ?disabled=${page.isBusy || !dryRunReport || dryRunReport.problems.length}
        >
          Import
        </button>
        <button type="button" ?disabled=${page.isBusy} @click=${discardImport}>Discard</button>
      </div>
      ${dryRunReport && renderDryRunReport(dryRunReport)}
    </form>`;

  const handleSelectedFiles = (files) =>
    prepareImport(files.map((file) => ({ path: file.webkitRelativePath || file.name, file })));

  function handleDrop({ items }) {
    const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
    return prepareImport(Promise.all(entries.map(listFiles)).then((fileLists) => fileLists.flat()));
  }

  return () =>
    pendingImport
      ? renderForm(pendingImport)
      : renderDropZone(
          handleDrop,
          html`Drop a directory or a zip file of recordings here.
            <span class="row"
              >${renderFilePicker("Choose a directory", handleSelectedFiles, { isDirectory: true, name: "directory" })}
              ${renderFilePicker("Choose a zip file", handleSelectedFiles, { name: "zip" })}</span
            >`,
        );
}
