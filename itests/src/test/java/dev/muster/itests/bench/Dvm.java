package dev.muster.itests.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** A DVM that stands for one work, with its processes on all hosts. */
record Dvm(Setup setup, String name, List<ProcessHandle> processes) {
    static boolean servesUnchangedCommands(Setup setup) throws IOException, InterruptedException {
        return !Commands.output(Launcher.MUSTER.program(setup) + " dvm exec -- printenv MUSTER_DVM 2>/dev/null || true")
                .isEmpty();
    }

    /** @param files its TMPDIR */
    static Dvm start(Setup setup, Servers servers, String hostOptions, Path files)
            throws IOException, InterruptedException {
        String name = UUID.randomUUID().toString().substring(0, 8);
        String dvm = "TMPDIR=" + Trial.quote(files) + " " + Launcher.MUSTER.program(setup) + " dvm ";
        String start = dvm + "start --name " + name + " " + hostOptions;
        return new Dvm(setup, name, servers.start(start, dvm + "stop --name " + name));
    }

    /** The command as an unchanged script would run it. */
    String mpirun() {
        return "MUSTER_DVM=" + name + " " + Trial.quote(setup.mpirun()) + " ";
    }

    /** Proves that all ranks ran, and as children of this DVM: a cold launch would print the same but for the parents. */
    Trial rollCall(String options, int ranks, int hosts) {
        String rank = "read -r host </proc/sys/kernel/hostname; echo $MUSTER_RANK $host $PPID";
        List<String> parents =
                processes.stream().map(process -> Long.toString(process.pid())).toList();
        // Through env, since /usr/bin/time takes no assignment.
        return new Trial("env " + mpirun() + options + "sh -c " + Trial.quote(rank), "", out -> {
            List<String[]> lines = out.lines().map(line -> line.split(" ", -1)).toList();
            return lines.stream().allMatch(line -> line.length == 3 && parents.contains(line[2]))
                    && Trial.areAllRanks(lines.stream().map(line -> line[0]), ranks)
                    && lines.stream().map(line -> line[1]).distinct().count() == hosts;
        });
    }
}
