package dev.polyview.cli;

import static java.util.Objects.requireNonNull;

import dev.polyview.service.database.ShutdownGuard;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import tools.jackson.databind.JsonNode;

/** Writes a quality gate's result as JUnit XML, for CI servers. */
final class JUnitXmlWriter {
    private JUnitXmlWriter() {}

    static void write(JsonNode report, Path file) throws IOException, XMLStreamException {
        boolean passed = report.at("/gate/passed").asBoolean();
        Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
        StringWriter out = new StringWriter();
        XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
        xml.writeStartDocument();
        xml.writeStartElement("testsuite");
        xml.writeAttribute("name", "polyview");
        xml.writeAttribute("tests", "1");
        xml.writeAttribute("failures", passed ? "0" : "1");
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", report.at("/source/dataset").asString());
        xml.writeAttribute("name", "gate");
        if (!passed) {
            xml.writeEmptyElement("failure");
            xml.writeAttribute("message", TextTable.formatCell(report.at("/gate/reasons")));
        }
        xml.writeStartElement("system-out");
        xml.writeCharacters("%s, in /v1/evaluations/%s"
                .formatted(
                        ReportPrinter.isTimelineReport(report)
                                ? ReportPrinter.formatTimelineMetrics(report)
                                : "Accuracy " + ReportPrinter.formatPercent(report.get("accuracy")),
                        report.get("id").asString()));
        xml.writeEndDocument();
        xml.close();
        ShutdownGuard.runToCompletion(() -> Files.writeString(file, out.toString()));
    }
}
