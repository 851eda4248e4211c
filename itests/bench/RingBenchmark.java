import dev.muster.client.Job;
import dev.muster.client.Muster;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;

/** Passes a message round the ranks of one host, in turns by plain sockets and by the client library. */
public final class RingBenchmark {
    private static final int WARM_UP_ROUNDS = 10;

    private interface Step {
        void run() throws Exception;
    }

    /** Takes the number of rounds. */
    public static void main(String[] arguments) throws Exception {
        int rounds = arguments.length == 0 ? 31 : Integer.parseInt(arguments[0]);
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (Job job = Muster.join();
                ServerSocket port = new ServerSocket(0, 1, loopback)) {
            int next = (job.rank() + 1) % job.size();
            int previous = (job.rank() + job.size() - 1) % job.size();
            byte[] nextPort = job.allgather(ByteBuffer.allocate(4).putInt(port.getLocalPort()).array()).get(next);
            try (Socket out = new Socket(loopback, ByteBuffer.wrap(nextPort).getInt());
                    Socket accepted = port.accept()) {
                out.setTcpNoDelay(true);
                DataInputStream in = new DataInputStream(new BufferedInputStream(accepted.getInputStream()));
                print(job, "| ring | what | median us a hop | MB/s | time, as a ratio to the first | target | result |");
                print(job, "| --- | --- | --: | --: | --: | --- | --- |");
                for (int length : new int[] {1, 1_000_000}) {
                    byte[] data = new byte[length];
                    int laps = length == 1 ? 2000 : 30;
                    double[] plain = new double[rounds];
                    double[] muster = new double[rounds];
                    for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
                        int slot = Math.max(round, 0);
                        plain[slot] = hopUs(job, laps, () -> out.getOutputStream().write(data), () -> in.readFully(data));
                        muster[slot] = hopUs(job, laps, () -> job.send(next, 1, data), () -> job.receive(previous, 1).buffer());
                    }
                    row(job, length, "plain Java socket", median(plain), median(plain), " | ");
                    int most = length == 1 ? 3 : 2;
                    String result = median(muster) <= most * median(plain) ? "met" : "missed";
                    row(job, length, "Muster", median(muster), median(plain), "at most " + most + " | " + result);
                }
            }
        }
    }

    private static double hopUs(Job job, int laps, Step send, Step receive) throws Exception {
        job.barrier();
        long startNs = System.nanoTime();
        for (int lap = 0; lap < laps; lap++) {
            (job.rank() == 0 ? send : receive).run();
            (job.rank() == 0 ? receive : send).run();
        }
        return (System.nanoTime() - startNs) / 1e3 / laps / job.size();
    }

    private static double median(double[] samples) {
        return Arrays.stream(samples).sorted().toArray()[samples.length / 2];
    }

    private static void row(Job job, int length, String what, double us, double firstUs, String verdict) {
        print(job, String.format(Locale.ROOT, "| %d ranks, %s | %s | %.1f | %s | %.2f | %s |", job.size(),
                length == 1 ? "1 byte" : "1 MB", what, us, length == 1 ? "" : Math.round(length / us), us / firstUs, verdict));
    }

    private static void print(Job job, String line) {
        if (job.rank() == 0) {
            System.out.println(line);
        }
    }
}
