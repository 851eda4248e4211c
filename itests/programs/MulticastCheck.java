import dev.muster.client.Channel;
import dev.muster.client.ChannelMessage;
import dev.muster.client.ChannelSender;
import dev.muster.client.Job;
import dev.muster.client.Muster;
import dev.muster.client.RankGoneException;
import dev.muster.client.Subscription;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;

/** Uses channels as its first argument says, and checks what arrives. */
public final class MulticastCheck {
    public static void main(String[] arguments) throws Exception {
        try (Job job = Muster.join()) {
            switch (arguments[0]) {
                case "stream" -> stream(job, Integer.parseInt(arguments[1]));
                case "chain" -> chain(job, Integer.parseInt(arguments[1]));
                default -> throw new IllegalArgumentException(arguments[0]);
            }
        }
    }

    /** The last rank sends. Rank 0 never opens the channel, and closes at once. Odd ranks receive by a handler. */
    private static void stream(Job job, int count) throws Exception {
        int sender = job.size() - 1;
        if (job.rank() == 0 || job.rank() == sender) {
            job.barrier();
            for (int i = 0; i < count && job.rank() == sender; i++) {
                job.sender(1).send(i % 3, body(i));
            }
            return;
        }
        Channel channel = job.channel(1);
        require(channel.receive(Channel.ANY_TAG, Duration.ofMillis(1)).isEmpty(), "a message before any was sent");
        job.barrier();
        int[] got = {0};
        Channel.Handler check = message -> {
            int i = got[0]++;
            require(message.from() == sender && message.sequence() == i && message.tag() == i % 3, message);
            require(Arrays.equals(message.data(), body(i)), message);
        };
        if (job.rank() % 2 == 1) {
            CountDownLatch half = new CountDownLatch(1);
            CountDownLatch cancelled = new CountDownLatch(1);
            Subscription subscription = channel.onMessage(Channel.ANY_TAG, message -> {
                check.handle(message);
                if (got[0] > count / 2) {
                    half.countDown();
                    cancelled.await();
                }
            });
            subscription.ended().whenComplete((_, _) -> half.countDown());
            half.await();
            subscription.cancel();
            cancelled.countDown();
            subscription.ended().get();
        }
        while (got[0] < count) {
            check.handle(channel.receive(Channel.ANY_TAG));
        }
        require(channelIsEmptyAfterSender(job, channel, sender), "a message too many");
        System.out.println("rank " + job.rank() + " got " + got[0]);
    }

    private static boolean channelIsEmptyAfterSender(Job job, Channel channel, int sender) throws InterruptedException {
        try {
            job.receive(sender, 0);
            return false;
        } catch (RankGoneException gone) {
            require(gone.hasClosed(), gone);
        }
        try {
            return channel.receive(Channel.ANY_TAG, Duration.ZERO).isEmpty();
        } catch (RankGoneException allOthers) {
            return true;
        }
    }

    /** Each rank takes some messages from its input, prints them, and passes its own on with its rank in front. */
    private static void chain(Job job, int expected) throws InterruptedException {
        Channel input = job.input();
        ChannelSender output = job.output();
        job.barrier();
        String[] heard = new String[expected];
        for (int i = 0; i < expected; i++) {
            ChannelMessage message = input.receive(5);
            heard[i] = message.text();
        }
        Arrays.sort(heard);
        ByteBuffer rank = ByteBuffer.wrap(Integer.toString(job.rank()).getBytes());
        output.send(5, List.of(rank, ByteBuffer.wrap(Arrays.toString(heard).getBytes())));
        System.out.println(job.rank() + ": " + input.number() + ">" + output.number() + " " + Arrays.toString(heard));
    }

    private static byte[] body(int index) {
        byte[] body = new byte[index % 2500 == 1 ? 300_000 : index % 200];
        new Random(index).nextBytes(body);
        return body;
    }

    private static void require(boolean holds, Object what) {
        if (!holds) {
            throw new AssertionError("unexpected: " + what);
        }
    }
}
