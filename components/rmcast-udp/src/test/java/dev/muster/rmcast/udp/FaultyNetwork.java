package dev.muster.rmcast.udp;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.core.Node;
import dev.muster.rmcast.Channels;
import dev.muster.rmcast.Rmcast;
import dev.muster.rmcast.carrier.CarriedChannels;
import dev.muster.routed.Messenger;
import java.net.Inet4Address;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** The udp component on a network in memory, which loses, repeats, delays and damages datagrams as a seed says. */
final class FaultyNetwork implements Rmcast {
    final List<Bytes> sent = new ArrayList<>();
    int lossPercent;

    private final Random random;
    private final List<Consumer<Bytes>> members = new ArrayList<>();

    FaultyNetwork(long seed, int lossPercent) {
        this.random = new Random(seed);
        this.lossPercent = lossPercent;
    }

    void inject(Bytes datagram) {
        members.forEach(member -> member.accept(datagram));
    }

    @Override
    public Channels open(Node node, Messenger messenger, Bytes key, Channels.Listener listener) {
        Medium medium = new Medium() {
            @Override
            public void join(Inet4Address group, Consumer<Bytes> receiver) {
                members.add(receiver);
            }

            @Override
            public void send(Bytes datagram) {
                sent.add(datagram);
                members.forEach(member -> mistreat(node.loop(), datagram, member));
            }

            @Override
            public String describe() {
                return "the test's group";
            }

            @Override
            public void close() {}
        };
        // Every job has the same key, as when a user runs a job again with the same secret.
        Datagrams carrier = new Datagrams(node, messenger.self(), Bytes.utf8("key"), medium);
        return CarriedChannels.open(node, messenger, "udp", carrier, listener);
    }

    private void mistreat(Loop loop, Bytes datagram, Consumer<Bytes> member) {
        for (int copies = random.nextInt(10) == 0 ? 2 : 1; copies > 0; copies--) {
            byte[] copy = datagram.toArray();
            if (random.nextInt(100) < lossPercent) {
                if (random.nextInt(4) > 0) {
                    continue;
                }
                copy[random.nextInt(copy.length)] ^= 1;
            }
            loop.after(Duration.ofNanos(random.nextInt(8_000_000)), () -> member.accept(Bytes.wrap(copy)));
        }
    }
}
