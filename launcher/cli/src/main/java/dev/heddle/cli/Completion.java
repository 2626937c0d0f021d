package dev.heddle.cli;

import java.util.Iterator;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "completion", description = "Print tab completion for bash and zsh. Use: source <(heddle completion)")
final class Completion implements Runnable {
    @Spec
    CommandSpec spec = CommandSpec.create();

    @Override
    public void run() {
        System.out.print(AutoComplete.bash("heddle", spec.root().commandLine()));
    }

    static final class Backends implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return List.of("hip", "cpu", "nvidia").iterator();
        }
    }
}
