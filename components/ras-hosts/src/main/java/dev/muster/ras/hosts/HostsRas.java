package dev.muster.ras.hosts;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Node;
import dev.muster.core.Parameter;
import dev.muster.core.Provides;
import dev.muster.ras.Host;
import dev.muster.ras.Host.Basis;
import dev.muster.ras.Host.Origin;
import dev.muster.ras.HostSyntax;
import dev.muster.ras.NamedHosts;
import dev.muster.ras.Ras;
import dev.muster.ras.Scheduler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes the hosts that the user names, else those of the site's hostfile, else this machine. */
@Provides(framework = Ras.FRAMEWORK, name = "hosts", priority = 10)
public final class HostsRas implements Ras {
    private static final Parameter<String> DEFAULT_HOSTFILE = Parameter.text(
            "ras_hosts_default_hostfile", "", "The hostfile of a job that names no hosts; empty for this machine.");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(DEFAULT_HOSTFILE);
    }

    @Override
    public List<Host> allocate(Node node, List<NamedHosts> programs) {
        List<Host> named = named(programs);
        if (!named.isEmpty()) {
            return named;
        }
        String file = node.get(DEFAULT_HOSTFILE);
        if (!file.isEmpty()) {
            return HostSyntax.readFile("default hostfile", file);
        }
        Optional<Scheduler> scheduler = Scheduler.of(node.environment());
        if (scheduler.isPresent()) {
            UnreadAllocation.check(scheduler.get(), node);
        }
        return List.of(
                Host.mentioned(node.hostName(), Basis.CORES_OR_MORE, new Origin("this machine", "--host NAME:N")));
    }

    /** Programs share the slots of a hostfile, which describes machines, whereas each --host brings its own. */
    private static List<Host> named(List<NamedHosts> programs) {
        Map<String, Host> inFiles = new HashMap<>();
        Map<String, Host> inOptions = new HashMap<>();
        Set<String> order = new LinkedHashSet<>();
        for (NamedHosts program : programs) {
            for (Host host : program.hostfile()) {
                inFiles.merge(host.name(), host, HostsRas::larger);
            }
            for (Host host : program.hostOption()) {
                inOptions.merge(host.name(), host, Host::plus);
            }
            for (Host host : program.hostfile().isEmpty() ? program.hostOption() : program.hostfile()) {
                order.add(host.name());
            }
        }
        List<Host> hosts = new ArrayList<>(order.size());
        for (String name : order) {
            hosts.add(preferred(inFiles.get(name), inOptions.get(name)));
        }
        return hosts;
    }

    private static Host larger(Host first, Host second) {
        boolean saysMore =
                second.basis() == Basis.STATED && (first.basis() != Basis.STATED || second.slots() > first.slots());
        return (saysMore ? second : first).withMaxSlots(Math.min(first.maxSlots(), second.maxSlots()));
    }

    /** The hostfile decides, unless only --host has a count. */
    private static Host preferred(@Nullable Host inFile, @Nullable Host inOption) {
        if (inFile == null) {
            return requireNonNull(inOption);
        }
        if (inOption != null && inOption.basis() == Basis.STATED && inFile.basis() != Basis.STATED) {
            String user = inFile.user();
            return user == null ? inOption : inOption.withUser(user);
        }
        return inFile;
    }
}
