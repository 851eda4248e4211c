package dev.muster.ras.sge;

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
import java.util.StringTokenizer;

/** Reads Grid Engine's host file, whose lines give a host, its slots, and then a queue and processors. */
@Provides(framework = Ras.FRAMEWORK, name = "sge", priority = 30, variable = SgeRas.FILE)
public final class SgeRas implements Ras {
    static final String FILE = "PE_HOSTFILE";

    @Override
    public List<Host> allocate(Node node, List<NamedHosts> programs) {
        Bytes path = node.environment().bytes(FILE);
        return path == null || path.isEmpty() ? List.of() : read(FileNames.decode(path.toArray()));
    }

    private static List<Host> read(String path) {
        Allocation allocation =
                new Allocation(new Host.Origin("the Grid Engine allocation (" + FILE + ")", "qsub -pe"));
        for (TextFile.Line line : TextFile.read(FILE, path)) {
            StringTokenizer columns = new StringTokenizer(line.text());
            allocation.add(
                    FILE + " " + line.place() + ",",
                    columns.nextToken(),
                    columns.hasMoreTokens() ? columns.nextToken() : "");
        }
        return allocation.hosts();
    }
}
