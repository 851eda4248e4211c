package dev.muster.routed.shared;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.oob.Lane;
import dev.muster.routed.Messenger;
import dev.muster.routed.Routes;

/**
 * Some members of a messenger, numbered from 0, with tags and a tree of their own. Their messages go straight to each
 * other, so what befalls an outsider does not touch them.
 *
 * @param prefix sets its tags apart
 */
public record Team(Messenger all, String prefix, Ranges members, Routes routes) implements Messenger {
    @Override
    public int self() {
        return members.indexOf(all.self());
    }

    @Override
    public void listen(String tag, Receiver receiver) {
        all.listen(prefix + tag, (from, message) -> receiver.received(members.indexOf(from), message));
    }

    @Override
    public void send(int to, String tag, Lane lane, Bytes message) {
        sendDirect(to, tag, lane, message);
    }

    @Override
    public void sendDirect(int to, String tag, Lane lane, Bytes message) {
        all.sendDirect(members.get(to), prefix + tag, lane, message);
    }

    @Override
    public boolean reachesAnyPeer() {
        return all.reachesAnyPeer();
    }

    @Override
    public String rackOf(int member) {
        return all.rackOf(members.get(member));
    }

    @Override
    public void broadcast(String tag, Lane lane, Bytes message) {
        int self = self();
        for (int member = self; member < routes.size(); member++) {
            if (routes.isWithin(member, self)) {
                sendDirect(member, tag, lane, message);
            }
        }
    }
}
