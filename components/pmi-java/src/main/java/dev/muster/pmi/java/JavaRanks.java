package dev.muster.pmi.java;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.core.WireWriter;
import dev.muster.ess.JavaRankProtocol;
import dev.muster.pmi.PmiHost;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A node's ranks that have connected, and their exchange of contacts. */
final class JavaRanks {
    private static final Set<String> RANK_FRAMEWORKS = Set.of("oob", "routed", "grpcomm", "rmcast", "client");

    private final PmiHost host;
    private final Ranges local;
    private final Bytes welcome;
    private final Set<Conversation> open = new LinkedHashSet<>();
    private final Map<Integer, Conversation> joined = new HashMap<>();
    private final Map<Integer, Bytes> contacts = new TreeMap<>();
    private final Set<Conversation> awaitingContacts = new LinkedHashSet<>();
    private Ranges lost = Ranges.NONE;
    private String firstLoss = "";

    JavaRanks(PmiHost host) {
        this.host = host;
        local = Ranges.of(host.namespace().map().ranksOn(host.node()));
        WireWriter out = JavaRankProtocol.message(JavaRankProtocol.HELLO);
        host.namespace().write(out);
        out.bytes(host.jobKey())
                .list(
                        forRanks(host.settings()).entrySet(),
                        (w, e) -> w.text(e.getKey()).text(e.getValue()));
        welcome = JavaRankProtocol.frame(out);
    }

    /** What only daemons can use is set back, and not just left out, since a rank may inherit it as a variable. */
    private static Map<String, String> forRanks(Map<String, String> settings) {
        Map<String, String> kept = new TreeMap<>(settings);
        kept.keySet()
                .removeIf(name -> !RANK_FRAMEWORKS.contains(name.split("_", 2)[0]) || name.startsWith("oob_stdio_"));
        kept.put("oob_tcp_static_ports", "0");
        if (kept.getOrDefault("oob", "").toLowerCase(Locale.ROOT).contains("stdio")) {
            kept.put("oob", "");
        }
        return kept;
    }

    void admit(Conduit socket) {
        open.add(new Conversation(socket, host, this));
    }

    /** Returns the answer to the rank's greeting, or refuses. */
    Bytes join(int rank, Conversation conversation) {
        if (!local.contains(rank)) {
            throw new Refusal(
                    "MUSTER_RANK is " + rank + ", and this daemon runs " + local.named("rank"),
                    "Leave the variables of 'muster run' as they are.");
        }
        if (joined.putIfAbsent(rank, conversation) != null) {
            throw new Refusal(
                    "another process has already joined as rank " + rank,
                    "Set MUSTER_MCA_ess=singleton for a process that a rank starts.");
        }
        return welcome;
    }

    void contribute(int rank, Bytes contact) {
        if (contacts.put(rank, contact) == null) {
            host.arrived(rank);
        }
        awaitingContacts.add(requireNonNull(joined.get(rank)));
        if (!lost.isEmpty()) {
            refuseToJoin();
            return;
        }
        if (contacts.size() < local.size()) {
            return;
        }
        WireWriter own = new WireWriter();
        contacts.forEach((member, address) -> own.number(member).bytes(address));
        contacts.clear();
        List<Conversation> waiting = List.copyOf(joined.values());
        host.fence(Ranges.below(host.namespace().size()), own.toBytes(), all -> {
            Bytes table = JavaRankProtocol.frame(
                    JavaRankProtocol.message(JavaRankProtocol.CONTACT).rest(Bytes.join(all)));
            waiting.forEach(awaitingContacts::remove);
            waiting.forEach(conversation -> conversation.send(table));
        });
    }

    /** Ranks that have all contacts hear of the loss, and go on. The others cannot join any more. */
    void lost(Ranges ranks, String why) {
        String reason = why.split("\n", 2)[0];
        if (lost.isEmpty()) {
            firstLoss = reason;
        }
        lost = lost.union(ranks);
        refuseToJoin();
        WireWriter news = JavaRankProtocol.message(JavaRankProtocol.LOST);
        ranks.write(news);
        Bytes frame = JavaRankProtocol.frame(news.text(reason));
        joined.values().forEach(conversation -> conversation.send(frame));
    }

    private void refuseToJoin() {
        Refusal reason = new Refusal(
                "cannot join, since the job has lost " + lost.named("rank") + ": " + firstLoss,
                "A join needs every rank. With --max-restarts and errmgr autor, all ranks start again together.");
        awaitingContacts.forEach(conversation -> conversation.refuse(reason));
        awaitingContacts.clear();
        contacts.clear();
    }

    /** The rank may be a script, whose next program joins again. */
    void leave(int rank, Conversation conversation) {
        joined.remove(rank, conversation);
    }

    void forget(Conversation conversation) {
        open.remove(conversation);
        awaitingContacts.remove(conversation);
    }

    void close() {
        List.copyOf(open).forEach(Conversation::close);
    }
}
