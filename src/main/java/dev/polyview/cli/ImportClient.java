package dev.polyview.cli;

import dev.polyview.client.ApiClient;
import dev.polyview.client.ChunkedUploadStream;
import dev.polyview.client.JsonBodyBuilder;
import dev.polyview.engine.BadInputException;
import java.io.IOException;
import org.apache.commons.io.FileUtils;
import tools.jackson.databind.JsonNode;

/** Uploads an archive in resumable parts, and imports it into a dataset. */
final class ImportClient {
    private final ImportOptions options;
    private final ApiClient api;
    private final ConsoleOutput output;

    ImportClient(ImportOptions options, ApiClient api, ConsoleOutput output) {
        this.options = options;
        this.api = api;
        this.output = output;
    }

    /** Uploads the archive, runs the import, and returns its report. */
    JsonNode importArchive(ImportOptions.ArchiveSource zip, boolean dryRun) {
        double totalBytes = Math.max(1, zip.estimatedBytes());
        String path = "/v1/datasets/" + ApiClient.encodePathSegment(options.resolveDatasetName());
        ChunkedUploadStream upload =
                output.withProgress("Uploading " + FileUtils.byteCountToDisplaySize(zip.estimatedBytes()), progress -> {
                    try (ChunkedUploadStream parts = new ChunkedUploadStream(
                            api, path, uploadedBytes -> progress.accept(uploadedBytes / totalBytes))) {
                        zip.writer().accept(parts);
                        return parts;
                    } catch (IOException exception) {
                        throw new BadInputException("Polyview cannot read %s.", exception.getMessage());
                    }
                });
        if (upload.getSkippedPartCount() > 0 && !output.json) {
            System.err.printf(
                    "%d of %d parts were already uploaded.%n",
                    upload.getSkippedPartCount(), upload.getPartHashes().size());
        }
        return output.waitForResult(
                dryRun ? "Checking" : "Importing",
                api,
                api.post(
                        path + "/imports/json",
                        JsonBodyBuilder.of("parts", upload.getPartHashes())
                                .with("pattern", options.pattern)
                                .with("idle", options.idle)
                                .with("replace", options.replace)
                                .with("similarLabels", options.similarLabels)
                                .with("restoreActors", options.restoredActors)
                                .with("create", true)
                                .with("dryRun", dryRun)
                                .fields()));
    }

    static void printReport(JsonNode report) {
        System.out.printf(
                "%s '%s': %s added, %s changed, %s skipped%s.%n",
                report.get("dryRun").asBoolean() ? "A dry run on" : "The dataset",
                report.get("dataset").asString(),
                report.get("added"),
                report.get("changed"),
                report.get("skipped"),
                report.get("removed").asInt() == 0 ? "" : ", " + report.get("removed") + " removed");
        if (!report.get("unusedFiles").isEmpty()) {
            System.out.printf(
                    "Unused files: %d, such as %s%n",
                    report.get("unusedFiles").size(),
                    report.get("unusedFiles").get(0).asString());
        }
        ReportPrinter.printWarnings(report);
    }
}
