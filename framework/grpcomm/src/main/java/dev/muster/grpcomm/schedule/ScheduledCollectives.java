package dev.muster.grpcomm.schedule;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.grpcomm.Collectives;
import dev.muster.grpcomm.Group;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.grpcomm.Progress;
import dev.muster.oob.Lane;
import dev.muster.routed.Messenger;
import dev.muster.routed.Routes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Runs a {@link Schedule}, for any number of groups. It numbers the operations, keeps early messages, drops repeats and
 * reports progress, as {@link Collectives} demands.
 */
public final class ScheduledCollectives implements Collectives {
    private final Loop loop;
    private final Messenger messenger;
    private final String tag;
    private final Schedule schedule;
    private final Map<Group, Series> series = new LinkedHashMap<>();

    private ScheduledCollectives(Loop loop, Messenger messenger, String tag, Schedule schedule) {
        this.loop = loop;
        this.messenger = messenger;
        this.tag = tag;
        this.schedule = schedule;
    }

    /**
     * Returns what {@link Grpcomm#open} is to return. Its messages go by {@link Messenger#sendDirect}.
     *
     * @param name the component's, from which the messages' tag is made
     */
    public static Collectives open(Node node, Messenger messenger, String name, Schedule schedule) {
        String tag = Grpcomm.FRAMEWORK + "." + name + ".step";
        ScheduledCollectives collectives = new ScheduledCollectives(node.loop(), messenger, tag, schedule);
        messenger.listen(
                tag,
                (from, in) -> collectives.series(Group.read(in)).received(from, in.number(), in.integer(), in.rest()));
        return collectives;
    }

    @Override
    public void allgather(Group group, Bytes contribution, Consumer<List<Bytes>> done) {
        if (!group.members().contains(self())) {
            throw new Refusal(
                    "daemon " + self() + " is not in the group " + group.name() + " of "
                            + group.members().named("daemon"),
                    "Only the participants of a collective may enter it.");
        }
        series(group).call(contribution, done);
    }

    @Override
    public List<Progress> progress() {
        List<Progress> all = new ArrayList<>();
        for (Series each : series.values()) {
            if (each.isUnderWay()) {
                all.add(each.progress());
            }
        }
        return all;
    }

    private Series series(Group group) {
        return series.computeIfAbsent(group, _ -> new Series(group, this));
    }

    int self() {
        return messenger.self();
    }

    Routes routes() {
        return messenger.routes();
    }

    List<Step> plan(Group group) {
        return schedule.steps(group.members());
    }

    void post(Runnable task) {
        loop.post(task);
    }

    void send(Ranges daemons, Bytes message) {
        for (int to : daemons.toArray()) {
            messenger.sendDirect(to, tag, Lane.CONTROL, message);
        }
    }
}
