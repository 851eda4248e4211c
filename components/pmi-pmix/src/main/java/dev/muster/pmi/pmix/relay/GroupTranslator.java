package dev.muster.pmi.pmix.relay;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.pmi.pmix.abi.PmixVersion;
import dev.muster.pmi.pmix.abi.Proc;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lets a client of one libpmix make groups with the server of another. libpmix changed those messages in 4.2.4 and in 6.0, and
 * neither end allows for the other's version. It also hides time limits from the server, and fails requests that the server
 * would leave waiting for a lost rank.
 */
public final class GroupTranslator {
    /**
     * What the host gets in place of {@code PMIX_TIMEOUT}, and just as long. At its own timeout libpmix 4.2 frees a request
     * that the host has yet to answer.
     */
    public static final String HIDDEN_TIMEOUT = "mstr.timeout";

    /** What a reply to a construct has after its status. */
    enum Format {
        /** The context id. A destruct names no members, as it does in the others. */
        BEFORE_4_2_4,
        /** The members and the context id. */
        BEFORE_6,
        /** The members, whether there is a context id, that id, and the members' infos. */
        FROM_6;

        /** Reads a text such as "5.0.8" or "OpenPMIx 5.0.8 (...)". No version before 4 has groups. */
        static Optional<Format> of(String version) {
            PmixVersion number = PmixVersion.in(version).orElse(PmixVersion.OLDEST);
            if (number.isBefore(PmixVersion.V4_0)) {
                return Optional.empty();
            }
            return Optional.of(
                    number.isBefore(new PmixVersion(4, 2, 4)) ? BEFORE_4_2_4 : number.major() < 6 ? BEFORE_6 : FROM_6);
        }
    }

    /** Each item is a count and then that many values. Numbers have seven bits a byte, and signed ones are doubled. */
    private static final byte ONE = 2;

    private static final Bytes CONSTRUCT = Bytes.wrap(new byte[] {ONE, 24});
    private static final Bytes DESTRUCT = Bytes.wrap(new byte[] {ONE, 28});
    /** Success, a size of 0, or false. */
    private static final Bytes ZERO = Bytes.wrap(new byte[] {ONE, 0});

    private static final Bytes TRUE = Bytes.wrap(new byte[] {ONE, 1});
    /** PMIX_ERR_UNREACH. */
    private static final Bytes UNREACHABLE = Bytes.wrap(new byte[] {ONE, 49});

    /** A longer one is SIZE_MAX, which stands for none. */
    private static final int MAX_CONTEXT_ID_BYTES = 9;
    /** The server accepts a client with a status and an index. */
    private static final int HANDSHAKE_BYTES = 8;

    /** Steps through the items of a body, and stops at its end. */
    private static final class Items {
        private final Bytes body;
        private int at;

        Items(Bytes body) {
            this.body = body;
        }

        Bytes number() {
            int start = at;
            next();
            next();
            return body.slice(start, at);
        }

        Bytes text() {
            int start = at;
            next();
            nextText();
            return body.slice(start, at);
        }

        /** Their number, and then the processes if there are any. */
        Bytes members() {
            int start = at;
            if (!number().equals(ZERO)) {
                for (long left = next() / 2; left > 0 && at < body.length(); left--) {
                    nextText();
                    next();
                }
            }
            return body.slice(start, at);
        }

        /** Whether the members that come next include this process. */
        boolean include(Proc wanted) {
            Bytes job = Bytes.utf8(wanted.job() + '\0');
            for (long left = number().equals(ZERO) ? 0 : next() / 2; left > 0 && at < body.length(); left--) {
                Bytes name = nextText();
                int rank = (int) next();
                if (name.equals(job) && (rank == wanted.rank() || rank == Proc.EVERY_RANK)) {
                    return true;
                }
            }
            return false;
        }

        Bytes rest() {
            return body.slice(at);
        }

        private Bytes nextText() {
            long length = next() >>> 1;
            int start = at;
            at += (int) Math.min(body.length() - at, length);
            return body.slice(start, at);
        }

        private long next() {
            long value = 0;
            for (int shift = 0; at < body.length(); shift += 7) {
                int part = body.at(at++);
                value |= (part & 0x7FL) << shift;
                if ((part & 0x80) == 0) {
                    break;
                }
            }
            return value;
        }
    }

    /** A request that the server has not answered. */
    private record Request(boolean constructs, Bytes members) {}

    private final Format client;
    private final Format server;
    private final Map<Integer, Request> openByTag = new HashMap<>();
    private final Map<Bytes, Bytes> membersByName = new HashMap<>();
    private final MessageRewriter requests = new MessageRewriter(0, this::changeOfRequest);
    private final MessageRewriter replies = new MessageRewriter(HANDSHAKE_BYTES, (tag, _) -> changeOfReply(tag));

    private GroupTranslator(Format client, Format server) {
        this.client = client;
        this.server = server;
    }

    /** Returns nothing if either version is unknown, or has no groups. */
    static Optional<GroupTranslator> between(String clientVersion, String serverVersion) {
        return Format.of(clientVersion)
                .flatMap(client -> Format.of(serverVersion).map(server -> new GroupTranslator(client, server)));
    }

    Bytes fromClient(Bytes data) {
        return requests.next(data);
    }

    Bytes fromServer(Bytes data) {
        return replies.next(data);
    }

    /** Fails the open requests that list this rank, and returns the bytes to pass to the client now. */
    Bytes failWhatNeeds(Proc lost) {
        List<Bytes> out = new ArrayList<>();
        for (int tag : List.copyOf(openByTag.keySet())) {
            if (new Items(requireNonNull(openByTag.get(tag)).members).include(lost)) {
                openByTag.remove(tag);
                out.add(replies.forestall(tag, UNREACHABLE));
            }
        }
        return Bytes.join(out);
    }

    private @Nullable UnaryOperator<Bytes> changeOfReply(int tag) {
        Request request = openByTag.remove(tag);
        return request == null || !request.constructs || client == server
                ? null
                : body -> constructed(body, request.members);
    }

    private @Nullable UnaryOperator<Bytes> changeOfRequest(int tag, Bytes command) {
        if (command.equals(CONSTRUCT)) {
            return body -> construct(tag, body);
        }
        return command.equals(DESTRUCT) ? body -> destruct(tag, body) : null;
    }

    private Bytes construct(int tag, Bytes body) {
        Items items = new Items(body.slice(CONSTRUCT.length()));
        Bytes name = items.text();
        Bytes members = items.members();
        openByTag.put(tag, new Request(true, members));
        membersByName.put(name, members);
        return Bytes.join(List.of(CONSTRUCT, name, members, hideTimeout(items.rest())));
    }

    private Bytes destruct(int tag, Bytes body) {
        Items items = new Items(body.slice(DESTRUCT.length()));
        Bytes name = items.text();
        Bytes members = client == Format.BEFORE_4_2_4 ? membersByName.getOrDefault(name, ZERO) : items.members();
        membersByName.remove(name);
        openByTag.put(tag, new Request(false, members));
        return Bytes.join(List.of(
                DESTRUCT, name, server == Format.BEFORE_4_2_4 ? Bytes.EMPTY : members, hideTimeout(items.rest())));
    }

    /** A key is packed with its length, doubled, and a zero byte. */
    private Bytes hideTimeout(Bytes infos) {
        return server == Format.BEFORE_4_2_4
                ? Bytes.latin1(infos.toLatin1().replace("\032pmix.timeout\0", "\032" + HIDDEN_TIMEOUT + "\0"))
                : infos;
    }

    private Bytes constructed(Bytes body, Bytes requestedMembers) {
        Items items = new Items(body);
        Bytes status = items.number();
        if (!status.equals(ZERO)) {
            return status;
        }
        Bytes members = server == Format.BEFORE_4_2_4 ? requestedMembers : items.members();
        Bytes id = server != Format.FROM_6 || items.number().equals(TRUE) ? items.number() : Bytes.EMPTY;
        if (id.length() > MAX_CONTEXT_ID_BYTES) {
            id = Bytes.EMPTY;
        }
        return Bytes.join(
                switch (client) {
                    case BEFORE_4_2_4 -> List.of(status, id);
                    case BEFORE_6 -> List.of(status, members, id);
                    case FROM_6 -> List.of(status, members, id.isEmpty() ? ZERO : TRUE, id, ZERO);
                });
    }
}
