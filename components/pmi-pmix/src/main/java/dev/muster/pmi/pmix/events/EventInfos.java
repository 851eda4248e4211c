package dev.muster.pmi.pmix.events;

import dev.muster.pmi.pmix.abi.Infos;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.pmi.pmix.server.Callbacks;
import dev.muster.pmi.pmix.server.Loans;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.util.List;

/** Reads the infos of an event that libpmix passed, and hands it those of one for local ranks. */
final class EventInfos {

    private static final long VALUE_OFFSET = 520;
    private static final long DATA_OFFSET = 528;
    private static final String TARGETS = "pmix.evrange";

    private static final int PROC = 22;
    private static final int DATA_ARRAY = 39;

    /** A {@code pmix_op_cbfunc_t}: (status, the loan). */
    private static final long DELIVERED = Callbacks.stub(a -> Loans.giveBack(a[1]));

    private EventInfos() {}

    static boolean listsTargets(long info) {
        return Native.readString(info).toLatin1().equals(TARGETS);
    }

    /** The value may be one process or an array of them. Any other holds none. */
    static List<Proc> procsIn(long info) {
        int type = Native.at(info + VALUE_OFFSET, 2).getShort();
        long data = Native.longAt(info + DATA_OFFSET);
        if (type == PROC && data != 0) {
            return List.of(Proc.at(data));
        }
        return type == DATA_ARRAY && data != 0 && Native.at(data, 2).getShort() == PROC
                ? Proc.listAt(Native.longAt(data + 16), Native.longAt(data + 8))
                : List.of();
    }

    /** Uses up the infos. The range is always a list, since libpmix gives an event of any other to all of its jobs. */
    static void deliver(Library library, Infos infos, int code, Proc source, List<Proc> targets) {
        Memory memory = new Memory();
        long sender = source.copyTo(memory);
        long loan = Loans.open();
        // With a callback it does not block. Version 6 copies nothing at first.
        Runnable release = infos.procs(TARGETS, targets)
                .lendTo((array, count) -> library.require(
                        "PMIx_Notify_event", code, sender, Event.RANGE_CUSTOM, array, count, DELIVERED, loan));
        Loans.whenReturned(loan, () -> {
            release.run();
            memory.close();
        });
    }
}
