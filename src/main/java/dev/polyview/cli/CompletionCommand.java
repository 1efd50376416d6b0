package dev.polyview.cli;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "completion", description = "Print completions for Bash or Zsh: source <(polyview completion)")
public final class CompletionCommand implements Runnable {
    @Spec
    @Nullable
    CommandSpec command;

    @Override
    public void run() {
        System.out.println(
                AutoComplete.bash("polyview", requireNonNull(command).root().commandLine()));
    }
}
