import dev.muster.client.Job;
import dev.muster.client.Muster;
import java.util.Arrays;
import java.util.Random;

/** Passes messages of 1 byte to 10 MB round all ranks. Each rank checks what it gets, and sends bytes of its own. */
public final class Ring {
    private static final int TAG = 1;
    private static final int LARGEST = 10_000_000;

    public static void main(String[] arguments) throws InterruptedException {
        try (Job job = Muster.join()) {
            int next = (job.rank() + 1) % job.size();
            int previous = (job.rank() + job.size() - 1) % job.size();
            for (int length = 1; length <= LARGEST; length *= 10) {
                if (job.rank() == 0) {
                    job.send(next, TAG, message(0, length));
                }
                if (!Arrays.equals(job.receive(previous, TAG).data(), message(previous, length))) {
                    job.abort(1, "the message of " + length + " bytes from rank " + previous + " is damaged");
                }
                if (job.rank() > 0) {
                    job.send(next, TAG, message(job.rank(), length));
                }
            }
            job.barrier();
            if (job.rank() == 0) {
                System.out.println("ring of " + job.size() + " ranks on "
                        + job.nodes().size() + " nodes: messages of 1 to " + LARGEST + " bytes are intact");
            }
        }
    }

    private static byte[] message(int sender, int length) {
        byte[] bytes = new byte[length];
        new Random(31L * length + sender).nextBytes(bytes);
        return bytes;
    }
}
