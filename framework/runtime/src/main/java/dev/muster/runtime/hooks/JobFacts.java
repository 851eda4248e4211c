package dev.muster.runtime.hooks;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Ranges;
import dev.muster.hook.HookedJob;
import dev.muster.runtime.protocol.LaunchSpec;
import dev.muster.runtime.protocol.ProgramSpec;
import java.util.List;

/**
 * What hooks learn of a job, from the launch that first brought it here.
 *
 * @param variables those that all its programs have here
 */
record JobFacts(LaunchSpec launch, String user, String host, Ranges ranksHere, Environment variables)
        implements HookedJob {
    @Override
    public String id() {
        return launch.processes().conditions().job();
    }

    @Override
    public List<String> hosts() {
        return List.copyOf(launch.namespace().nodes());
    }

    @Override
    public int size() {
        return launch.namespace().size();
    }

    @Override
    public Bytes directory() {
        return program().directory();
    }

    @Override
    public List<List<Bytes>> commands() {
        return launch.processes().programs().stream()
                .map(program -> List.copyOf(program.command()))
                .toList();
    }

    @Override
    public Environment environment() {
        return variables.copy().setAll(program().variables());
    }

    private ProgramSpec program() {
        return launch.processes().programs().getFirst();
    }
}
