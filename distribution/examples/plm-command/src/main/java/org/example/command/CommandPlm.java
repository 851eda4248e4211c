package org.example.command;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.core.Refusal;
import dev.muster.plm.CommandStarter;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import dev.muster.plm.Target;
import dev.muster.services.Command;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Starts each daemon through a command that the user gives, such as {@code kubectl exec -i %h --}. */
@Provides(framework = Plm.FRAMEWORK, name = "command", priority = 60)
public final class CommandPlm implements Plm {
    private static final Parameter<String> TEMPLATE = Parameter.text(
            "plm_command_template",
            "",
            "The launcher. %h is the host. The daemon's words follow, unless %c takes them as one line for a shell");
    private static final Parameter<String> SHARED_FOLDER = Parameter.text(
            "plm_command_shared_folder", "", "For a launcher without standard input: a folder that all hosts share");
    private static final Parameter<Boolean> TREE =
            Parameter.flag("plm_command_tree", false, "Whether daemons start further daemons");

    public CommandPlm() {}

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(TEMPLATE, SHARED_FOLDER, TREE);
    }

    @Override
    public Optional<String> declines(Node node) {
        return node.get(TEMPLATE).isBlank() ? Optional.of("plm_command_template is not set") : Optional.empty();
    }

    @Override
    public Starter open(Node node, List<String> command, Starter.Listener listener) {
        String template = node.get(TEMPLATE).strip();
        if (!template.contains("%h")) {
            throw new Refusal("plm_command_template has no %h: " + template, "Put %h where the host's name belongs.");
        }
        CommandStarter.Builder starter = CommandStarter.builder(node, command, listener)
                .alongTree(node.get(TREE))
                .remedy("Check that '" + template + "' can run a command there.");
        if (!node.get(SHARED_FOLDER).isEmpty()) {
            starter.withoutInput(Path.of(node.get(SHARED_FOLDER)));
        }
        return starter.build((target, daemon) -> fill(template, target, daemon));
    }

    private static Command fill(String template, Target target, List<String> daemon) {
        if (target.user() != null) {
            throw new Refusal("plm command cannot act as " + target.user(), "Name the host without a user.");
        }
        List<String> words = new ArrayList<>();
        for (String word : template.split("\\s+", -1)) {
            words.add(word.replace("%h", target.host())
                    .replace("%c", Command.of(daemon).toString()));
        }
        if (!template.contains("%c")) {
            words.addAll(daemon);
        }
        return Command.of(words);
    }
}
