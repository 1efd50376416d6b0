package dev.polyview.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
        name = "import",
        description = "Import a directory of recordings into a dataset. Run it again to resume an interrupted upload.")
public final class ImportCommand implements Callable<Integer> {
    @Mixin
    ImportOptions importOptions = new ImportOptions();

    @Option(
            names = "--dry-run",
            description = "Report what would be imported, skipped and rejected, without importing.")
    boolean dryRun;

    @Mixin
    ClientOptions clientOptions = new ClientOptions();

    @Mixin
    ConsoleOutput output = new ConsoleOutput();

    @Override
    public Integer call() throws IOException {
        JsonNode report = importSource();
        output.printResult(report, () -> {
            if (dryRun) {
                TextTable table = new TextTable("sequence", "actor", "label", "views", "outcome");
                report.get("sequences")
                        .forEach(sequence -> table.addRow(
                                sequence.get("name"),
                                sequence.get("actor"),
                                sequence.get("label"),
                                String.join(", ", sequence.get("files").propertyNames()),
                                sequence.get("outcome")));
                table.print();
                System.out.println();
            }
            ImportClient.printReport(report);
            report.get("problems").forEach(problem -> System.out.println("Rejected: " + problem.asString()));
        });
        return report.get("problems").isEmpty() ? 0 : 1;
    }

    private JsonNode importSource() throws IOException {
        ImportOptions.ArchiveSource source = importOptions.openSource();
        return new ImportClient(importOptions, clientOptions.createClient(), output).importArchive(source, dryRun);
    }
}
