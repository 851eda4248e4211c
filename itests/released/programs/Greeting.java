import dev.muster.client.Channel;
import dev.muster.client.Job;
import dev.muster.client.Muster;

/** Uses each protocol between ranks once. With an argument, it aborts with that status. */
public final class Greeting {
    public static void main(String[] arguments) throws InterruptedException {
        try (Job job = Muster.join()) {
            if (arguments.length > 0) {
                job.abort(Integer.parseInt(arguments[0]), "as asked");
            }
            Channel channel = job.channel(5);
            byte[] own = {(byte) job.rank()};
            job.put("rank", own);
            job.fence();
            int last = job.size() - 1;
            if (job.rank() == last) {
                job.send(0, 1, own);
                channel.send(1, own);
            }
            int gathered = job.allgather(own).size();
            if (job.rank() == 0) {
                System.out.println("gathered " + gathered + ", got " + job.get(last, "rank").orElseThrow()[0]
                        + ", received " + job.receive(last, 1).data()[0]);
                if (last > 0) {
                    System.out.println("heard " + channel.receive(Channel.ANY_TAG).data()[0]);
                }
            }
            job.barrier();
        }
    }
}
