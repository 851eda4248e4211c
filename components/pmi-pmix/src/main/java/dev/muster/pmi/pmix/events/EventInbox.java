package dev.muster.pmi.pmix.events;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.pmi.pmix.abi.Infos;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.pmi.pmix.server.ServedJob;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives events to one job's ranks on this node. They wait here until the job uses libpmix, which most never do. */
public final class EventInbox {
    /** As many as libpmix keeps for ranks that register late. */
    public static final int MAX_WAITING = 512;

    private static final int NODE_DOWN = -231;
    private static final int KILLED_BY_SIGNAL = -402;
    private static final int FIRST_SIGNAL_STATUS = 129;
    private static final int LAST_SIGNAL_STATUS = 192;

    private final String name;
    private final Deque<Consumer<Library>> waiting = new ArrayDeque<>();
    private @Nullable ServedJob job;

    public EventInbox(String name) {
        this.name = name;
    }

    /** From now on events go to libpmix. */
    public void open(ServedJob served) {
        job = served;
        waiting.forEach(this::add);
        waiting.clear();
    }

    /** Takes an {@link Event} from another node. */
    public void receive(Bytes message) {
        Event event = Event.decode(message);
        add(library -> {
            Infos infos = new Infos(library);
            event.infos().forEach(infos::packed);
            EventInfos.deliver(library, infos, event.code(), event.source(), event.targetsIn(name));
        });
    }

    /** Sends one event for each rank. Its code is one of the two that Open MPI survives, whatever has ended the rank. */
    public void notifyLoss(String namespace, Ranges ranks, int status, Optional<String> lostHost) {
        int code = status >= FIRST_SIGNAL_STATUS && status <= LAST_SIGNAL_STATUS ? KILLED_BY_SIGNAL : Library.RANK_LOST;
        // libpmix drops a kept event when a rank leaves that matches its only target, and the lost rank may do so.
        List<Proc> survivors = List.of(new Proc(name, Proc.EVERY_RANK), new Proc(name, Proc.EVERY_RANK));
        add(library -> {
            for (int rank : ranks.toArray()) {
                Proc lost = new Proc(namespace, rank);
                Infos infos = new Infos(library).proc("pmix.evproc", lost).integer("pmix.exit.code", status);
                EventInfos.deliver(library, infos, code, lost, survivors);
            }
            if (lostHost.isPresent()) {
                // Open MPI's default handler aborts the job.
                Infos infos =
                        new Infos(library).text("pmix.hname", lostHost.get()).flag("pmix.evnondef", true);
                EventInfos.deliver(library, infos, NODE_DOWN, new Proc(namespace, ranks.get(0)), survivors);
            }
        });
    }

    private void add(Consumer<Library> delivery) {
        ServedJob served = job;
        if (served == null) {
            waiting.add(delivery);
            if (waiting.size() > MAX_WAITING) {
                waiting.remove();
            }
            return;
        }
        served.whenReady(server -> {
            try {
                delivery.accept(server.library());
            } catch (Refusal refusal) {
                served.host().fail(refusal);
            }
        });
    }
}
