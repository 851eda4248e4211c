package dev.muster.dialect.torchrun;

import dev.muster.core.Provides;
import dev.muster.dialect.Dialect;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The command line of PyTorch's torchrun, as {@code torch.distributed.run} of version 2.10 reads it. */
@Provides(framework = Dialect.FRAMEWORK, name = "torchrun", priority = 5)
public final class TorchrunDialect implements Dialect {
    @Override
    public String launcher() {
        return "PyTorch's torchrun";
    }

    @Override
    public List<Rule> rules() {
        List<Rule> rules = new ArrayList<>();
        rules.addAll(TorchrunNodes.rules());
        rules.addAll(TorchrunRendezvous.rules());
        rules.addAll(TorchrunWorkers.rules());
        rules.addAll(PythonCommand.rules());
        rules.addAll(TorchrunLogs.rules());
        return rules;
    }

    @Override
    public boolean isMpiexec() {
        return false;
    }

    @Override
    public void complete(Request request) {
        TorchrunRendezvous.requireOneCommand(request, TorchrunNodes.mayHaveSeveral(request));
        TorchrunRendezvous.takePort(request);
        TorchrunNodes.complete(request);
        TorchrunWorkers.complete(request);
        TorchrunLogs.complete(request);
        PythonCommand.complete(request);
    }

    @Override
    public Map<String, List<String>> commands() {
        return Map.of("torchrun", List.of());
    }
}
