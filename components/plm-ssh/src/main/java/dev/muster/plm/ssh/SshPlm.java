package dev.muster.plm.ssh;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.plm.CommandStarter;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import dev.muster.plm.Symptom;
import java.util.List;
import java.util.Optional;

/** Starts each daemon through the system's ssh. */
@Provides(framework = Plm.FRAMEWORK, name = "ssh", priority = 10)
public final class SshPlm implements Plm {
    static final Parameter<String> AGENT = Parameter.text(
            "plm_ssh_agent",
            "ssh",
            "The remote shell, with any arguments; of several, separated by ' : ', the first that exists. One with {host} in it runs no shell");
    static final Parameter<String> ARGUMENTS =
            Parameter.text("plm_ssh_args", "", "More arguments for the remote shell; quotes keep words together");
    static final Parameter<Boolean> NO_TREE_SPAWN =
            Parameter.flag("plm_ssh_no_tree_spawn", false, "Start every daemon from the head, not from other daemons");
    static final Parameter<Integer> CONCURRENCY =
            Parameter.integer("plm_ssh_concurrency", 256, 1, 100_000, "How many logins one node has under way at once");

    private static final String BUSY =
            "The server, or a jump host, hangs up on logins. If it is busy (MaxStartups), lower"
                    + " plm_ssh_concurrency or raise plm_base_timeout. Otherwise ask its administrator whether it bars this host.";
    private static final List<Symptom> SYMPTOMS = List.of(
            new Symptom(
                    "Host key verification",
                    "login",
                    "Log in there once by hand to accept its key, or add it to known_hosts."),
            new Symptom(
                    "Permission denied",
                    "login",
                    "Put your key there (ssh-copy-id), and load it into ssh-agent if it has a passphrase. For two-factor logins, open a ControlMaster first."),
            new Symptom(
                    SshRetries.UNRESOLVED,
                    "name",
                    "Check the spelling, or add the host to DNS, /etc/hosts or ~/.ssh/config."),
            new Symptom("forwarding failed", "login", "Check that the jump host can resolve and reach the host."),
            new Symptom("\nAttempt ", "login", BUSY),
            new Symptom(
                    "",
                    "login",
                    "Check that the host is up, that its ssh server runs, and that no firewall is in the way."));

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(AGENT, ARGUMENTS, NO_TREE_SPAWN, CONCURRENCY);
    }

    @Override
    public Optional<String> declines(Node node) {
        return SshCommand.agent(node).isPresent()
                ? Optional.empty()
                : Optional.of("there is no program '" + node.get(AGENT)
                        + "'; install OpenSSH's client, or name another with --mca plm_ssh_agent");
    }

    @Override
    public Starter open(Node node, List<String> command, Starter.Listener listener) {
        SshCommand ssh = new SshCommand(node);
        return CommandStarter.builder(node, command, listener)
                .retrying(new SshRetries(node, ssh.connectionAttempts()))
                .alongTree(!node.get(NO_TREE_SPAWN))
                .concurrency(node.get(CONCURRENCY))
                .remedy(
                        "Check that this host can log in there without a prompt, and that Muster is at the same path there.")
                .symptoms(SYMPTOMS)
                .build(ssh);
    }
}
