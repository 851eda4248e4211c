import dev.muster.client.Job;
import dev.muster.client.Muster;
import java.nio.ByteBuffer;
import java.util.Locale;

/**
 * Solves the heat equation on a rod whose ends are kept cold, by finite differences. Each rank has a piece of the rod,
 * and swaps its edge cells with its neighbours in every step. The result is compared with the exact solution.
 */
public final class Heat {
    private static final int CELLS = 400;
    private static final int STEPS = 2000;
    private static final double SPACING = 1.0 / (CELLS + 1);
    private static final double DIFFUSION = 0.4;
    private static final int EDGE = 1;

    public static void main(String[] arguments) throws InterruptedException {
        try (Job job = Muster.join()) {
            if (job.size() > CELLS) {
                job.abort(2, "there are more ranks than the rod's " + CELLS + " cells");
            }
            int first = CELLS * job.rank() / job.size();
            int count = CELLS * (job.rank() + 1) / job.size() - first;
            // Cells 0 and count + 1 mirror the neighbours'.
            double[] heat = new double[count + 2];
            for (int i = 1; i <= count; i++) {
                heat[i] = exact(first + i, 0);
            }
            for (int step = 0; step < STEPS; step++) {
                swapEdges(job, heat);
                double[] next = new double[heat.length];
                for (int i = 1; i <= count; i++) {
                    next[i] = heat[i] + DIFFUSION * (heat[i - 1] - 2 * heat[i] + heat[i + 1]);
                }
                heat = next;
            }
            double error = 0;
            for (int i = 1; i <= count; i++) {
                error = Math.max(error, Math.abs(heat[i] - exact(first + i, STEPS)));
            }
            for (byte[] other : job.allgather(bytes(error))) {
                error = Math.max(error, ByteBuffer.wrap(other).getDouble());
            }
            if (job.rank() == 0) {
                System.out.printf(Locale.ROOT, "%d cells, %d steps: the largest error is %.3e%n", CELLS, STEPS, error);
            }
        }
    }

    private static void swapEdges(Job job, double[] heat) throws InterruptedException {
        int left = job.rank() - 1;
        int right = job.rank() + 1;
        if (left >= 0) {
            job.send(left, EDGE, bytes(heat[1]));
        }
        if (right < job.size()) {
            job.send(right, EDGE, bytes(heat[heat.length - 2]));
            heat[heat.length - 1] = job.receive(right, EDGE).buffer().getDouble();
        }
        if (left >= 0) {
            heat[0] = job.receive(left, EDGE).buffer().getDouble();
        }
    }

    private static double exact(int cell, int step) {
        double time = step * DIFFUSION * SPACING * SPACING;
        return Math.sin(Math.PI * cell * SPACING) * Math.exp(-Math.PI * Math.PI * time);
    }

    private static byte[] bytes(double value) {
        return ByteBuffer.allocate(Double.BYTES).putDouble(value).array();
    }
}
