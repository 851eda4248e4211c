package dev.muster.ras.pbs;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Provides;
import dev.muster.core.TextFile;
import dev.muster.core.text.FileNames;
import dev.muster.ras.Allocation;
import dev.muster.ras.Host;
import dev.muster.ras.NamedHosts;
import dev.muster.ras.Ras;
import java.util.List;

/** Reads the node file of PBS or Torque, which names a host on one line for each of its slots. */
@Provides(framework = Ras.FRAMEWORK, name = "pbs", priority = 40, variable = PbsRas.FILE)
public final class PbsRas implements Ras {
    static final String FILE = "PBS_NODEFILE";

    @Override
    public List<Host> allocate(Node node, List<NamedHosts> programs) {
        Bytes file = node.environment().bytes(FILE);
        if (file == null || file.isEmpty()) {
            return List.of();
        }
        Allocation allocation =
                new Allocation(new Host.Origin("the PBS allocation (" + FILE + ")", "qsub's mpiprocs= or ppn="));
        for (TextFile.Line line : TextFile.read(FILE, FileNames.decode(file.toArray()))) {
            allocation.add(FILE + " " + line.place() + ",", line.text(), "1");
        }
        return allocation.hosts();
    }
}
