package dev.polyview;

import dev.polyview.cli.BackupCommand;
import dev.polyview.cli.ClassifyCommand;
import dev.polyview.cli.CompareCommand;
import dev.polyview.cli.CompletionCommand;
import dev.polyview.cli.DemoCommand;
import dev.polyview.cli.EvaluateCommand;
import dev.polyview.cli.ImportCommand;
import dev.polyview.cli.JobsCommand;
import dev.polyview.cli.KeysCommand;
import dev.polyview.cli.PaperCommand;
import dev.polyview.cli.RestoreCommand;
import dev.polyview.cli.RunCommand;
import dev.polyview.cli.ServeCommand;
import dev.polyview.cli.TimelineCommand;
import dev.polyview.cli.TrainCommand;
import dev.polyview.cli.stream.StreamCommand;
import dev.polyview.client.ApiException;
import dev.polyview.engine.BadInputException;
import dev.polyview.service.database.ShutdownGuard;
import dev.polyview.service.database.StartupException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import org.flywaydb.core.api.FlywayException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code polyview} command. It prints expected errors as one line, without a stack trace. */
@Command(
        name = "polyview",
        description = "Recognises human actions from several cameras or sensors at once.",
        subcommands = {
            RunCommand.class,
            DemoCommand.class,
            ServeCommand.class,
            ImportCommand.class,
            TrainCommand.class,
            EvaluateCommand.class,
            CompareCommand.class,
            ClassifyCommand.class,
            TimelineCommand.class,
            StreamCommand.class,
            JobsCommand.class,
            KeysCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            PaperCommand.class,
            CompletionCommand.class
        })
public final class Polyview {
    /** The JVM substitutes this for each byte of an argument that it cannot decode. */
    private static final String REPLACEMENT_CHARACTER = "\uFFFD";

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Polyview() {}

    static void main(String[] arguments) {
        for (String argument : arguments) {
            if (argument.contains(REPLACEMENT_CHARACTER)) {
                System.err.printf(
                        "The argument '%s' is not valid %s, the encoding of the locale.%n",
                        argument, System.getProperty("native.encoding"));
                System.exit(CommandLine.ExitCode.USAGE);
            }
        }
        System.exit(new CommandLine(new Polyview())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((exception, command, _) -> {
                    // An exit on a signal releases resources that the command is still using, so the command fails.
                    if (!ShutdownGuard.isShuttingDown()) {
                        command.getErr().println(describeExpectedError(exception));
                    }
                    return 1;
                })
                .execute(arguments));
    }

    /** Rethrows an unexpected {@code exception}. */
    private static @Nullable String describeExpectedError(Exception exception) throws Exception {
        return switch (exception) {
            case ApiException apiError
            when apiError.status() == HttpURLConnection.HTTP_UNAUTHORIZED ->
                "The API key is invalid, expired or revoked. Set POLYVIEW_API_KEY to a valid key.";
            case UncheckedIOException _, StartupException _, ApiException _, BadInputException _ ->
                exception.getMessage();
            case SQLException _, DataAccessException _, FlywayException _ ->
                "PostgreSQL: "
                        + NestedExceptionUtils.getMostSpecificCause(exception).getMessage();
            case NoSuchFileException missingFile -> "There is no file or directory " + missingFile.getFile() + ".";
            case FileSystemException file ->
                "Polyview cannot use " + file.getMessage() + " ("
                        + file.getClass().getSimpleName() + ").";
            default -> throw exception;
        };
    }
}
