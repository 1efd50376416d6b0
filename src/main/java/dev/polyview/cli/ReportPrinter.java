package dev.polyview.cli;

import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** Prints an evaluation report as text tables. */
public final class ReportPrinter {
    private ReportPrinter() {}

    public static void print(JsonNode report) {
        if (isTimelineReport(report)) {
            printTimelineMetrics(report);
        } else {
            printClassificationMetrics(report);
        }
        printWarnings(report);
    }

    static boolean isTimelineReport(JsonNode report) {
        return report.path("task").asString("").equals("timeline");
    }

    static String formatTimelineMetrics(JsonNode report) {
        return "Frame accuracy %s, mean recall %s, segment F1 %s"
                .formatted(
                        formatPercent(report.get("frameAccuracy")),
                        formatPercent(report.get("meanRecall")),
                        formatPercent(report.get("segmentF1")));
    }

    private static void printTimelineMetrics(JsonNode report) {
        TextTable actors = new TextTable("actor", "frame accuracy", "mean recall", "segment F1");
        report.get("actors")
                .forEach(actor -> actors.addRow(
                        actor.get("actor"),
                        formatPercent(actor.get("frameAccuracy")),
                        formatPercent(actor.get("meanRecall")),
                        formatPercent(actor.get("segmentF1"))));
        actors.print();
        TextTable labels = new TextTable("label", "frame recall");
        report.get("labels")
                .forEach(label -> labels.addRow(label.get("label"), formatPercent(label.get("frameRecall"))));
        labels.print();
        System.out.println("\n" + formatTimelineMetrics(report));
    }

    private static void printClassificationMetrics(JsonNode report) {
        TextTable actors = new TextTable("actor", "sequences", "accuracy");
        report.get("actors")
                .forEach(actor -> actors.addRow(
                        actor.get("actor"), actor.get("sequenceCount"), formatPercent(actor.get("accuracy"))));
        actors.print();
        TextTable labels = new TextTable("label", "precision", "recall");
        report.get("labels")
                .forEach(label -> labels.addRow(
                        label.get("label"), formatPercent(label.get("precision")), formatPercent(label.get("recall"))));
        labels.print();
        JsonNode interval = report.get("interval");
        System.out.println("\nAccuracy: " + formatPercent(report.get("accuracy"))
                + (interval.isNull()
                        ? ""
                        : " (95%% interval: %s to %s)"
                                .formatted(formatPercent(interval.get("low")), formatPercent(interval.get("high")))));
    }

    static void printWarnings(JsonNode response) {
        response.get("warnings").forEach(warning -> System.out.println(warning.asString()));
    }

    public static String formatPercent(JsonNode fraction) {
        return !fraction.isNumber() ? "-" : String.format(Locale.ROOT, "%.1f%%", 100 * fraction.asDouble());
    }
}
