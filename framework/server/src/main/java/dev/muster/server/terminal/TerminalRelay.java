package dev.muster.server.terminal;

import dev.muster.core.Bytes;
import dev.muster.dvm.ControlMessages.KeysTyped;
import dev.muster.dvm.ControlMessages.Tail;
import dev.muster.dvm.ControlMessages.TerminalLost;
import dev.muster.dvm.ControlMessages.TerminalResized;
import dev.muster.dvm.DvmConnection;
import dev.muster.posix.terminal.RawTerminal;

/** In a DVM's client: sends the DVM what happens at the terminal. */
public final class TerminalRelay implements RawTerminal.Listener {
    private final DvmConnection dvm;
    private final long job;

    private TerminalRelay(DvmConnection dvm, long job) {
        this.dvm = dvm;
        this.job = job;
    }

    public static void start(RawTerminal terminal, DvmConnection dvm, long job) {
        terminal.take(new TerminalRelay(dvm, job));
    }

    @Override
    public void typed(Bytes keys) {
        dvm.send(job, new KeysTyped(new Tail(keys)));
    }

    @Override
    public void resized(int size) {
        dvm.send(job, new TerminalResized(size));
    }

    @Override
    public void lost(String why) {
        dvm.send(job, new TerminalLost(new Tail(why)));
    }
}
