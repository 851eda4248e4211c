package dev.muster.plm.ssh;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.plm.CommandStarter;
import dev.muster.plm.Plm;
import dev.muster.plm.Target;
import dev.muster.services.Command;
import dev.muster.services.Services;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds the command line that starts one daemon. */
final class SshCommand implements CommandStarter.Launcher {
    /** An agent with this in it runs no shell on the host, as {@code kubectl exec} does, and gets the words one by one. */
    private static final String HOST = "{host}";

    private final List<String> agent;
    private final Environment variables;

    SshCommand(Node node) {
        List<String> own = new ArrayList<>(agent(node).orElseGet(() -> words(node.get(SshPlm.AGENT))));
        own.addAll(words(node.get(SshPlm.ARGUMENTS)));
        boolean openSsh = ("/" + own.getFirst()).endsWith("/ssh");
        agent = openSsh ? SshOptions.addTo(own) : own;
        variables = openSsh ? SshOptions.variables(node) : node.environment();
    }

    /** Returns the words of the first agent whose program exists. */
    static Optional<List<String>> agent(Node node) {
        for (String choice : node.get(SshPlm.AGENT).split(" : ", -1)) {
            List<String> words = words(choice);
            if (!words.isEmpty() && Services.of(node).processes().exists(words.getFirst())) {
                return Optional.of(words);
            }
        }
        return Optional.empty();
    }

    /** Returns how often the arguments tell ssh to try a host. As in ssh, the first value counts. */
    int connectionAttempts() {
        Matcher option =
                Pattern.compile("(?i) -o ?ConnectionAttempts[ =]+([0-9]{1,9})").matcher(String.join(" ", agent));
        return option.find() ? Integer.parseInt(option.group(1)) : 1;
    }

    @Override
    public Command command(Target target, List<String> daemon) {
        String login = target.user() == null ? target.host() : target.user() + "@" + target.host();
        if (login.startsWith("-")) {
            throw new Refusal("'" + login + "' would be taken for an option", "A host's name cannot start with '-'.");
        }
        List<String> command = new ArrayList<>(agent);
        if (String.join(" ", agent).contains(HOST)) {
            if (target.user() != null) {
                throw new Refusal(
                        "an agent with " + HOST + " takes no user, such as that of '" + login + "'",
                        "Name the user in the agent's own options.");
            }
            command.replaceAll(word -> word.replace(HOST, target.host()));
            command.addAll(daemon);
        } else {
            command.add(login);
            // One plain word means the same whether or not the agent has a shell read it.
            boolean isShell = daemon.subList(0, daemon.size() - 1).equals(Plm.SHELL);
            command.add(isShell ? daemon.getFirst() : Command.of(daemon).toString());
        }
        return Command.of(command).withEnvironment(variables);
    }

    /** Splits at white space outside quotes. */
    static List<String> words(String text) {
        List<String> words = new ArrayList<>();
        StringBuilder word = null;
        char quote = 0;
        for (int i = 0; i <= text.length(); i++) {
            if (i == text.length() || (quote == 0 && Character.isWhitespace(text.charAt(i)))) {
                if (word != null) {
                    words.add(word.toString());
                }
                word = null;
                continue;
            }
            char next = text.charAt(i);
            word = word == null ? new StringBuilder() : word;
            if (next == quote) {
                quote = 0;
            } else if (quote == 0 && (next == '"' || next == '\'')) {
                quote = next;
            } else {
                word.append(next);
            }
        }
        return words;
    }
}
