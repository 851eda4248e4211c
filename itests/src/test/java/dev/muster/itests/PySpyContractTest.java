package dev.muster.itests;

import dev.muster.itests.support.Needs;
import dev.muster.stacks.Stacks;
import dev.muster.stacks.pyspy.PySpyStacks;
import dev.muster.testkit.StacksContract;
import java.util.List;

/** It is here, and not with its component, since py-spy is installed while the build runs. */
class PySpyContractTest extends StacksContract {
    @Override
    protected Stacks component() {
        machine().node().withParameter("stacks_pyspy_program", Needs.peer("pyspy/bin/py-spy"));
        return new PySpyStacks();
    }

    @Override
    protected List<String> echoingCommand() {
        return List.of("/usr/bin/python3", "-u", "-c", """
                import sys, threading, time
                def copy():
                    for line in sys.stdin: print(line, end="")
                threading.Thread(target=time.sleep, args=[600], daemon=True).start()
                print()
                copy()
                """);
    }

    @Override
    protected String waitingFunction() {
        return "copy";
    }
}
