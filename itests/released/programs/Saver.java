import dev.muster.client.Muster;
import dev.muster.client.Snapshots;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.OptionalLong;

/** Saves a region of memory, or after a restart prints what it holds. */
public final class Saver {
    public static void main(String[] arguments) throws IOException {
        Snapshots snapshots = Muster.snapshots();
        long[] region = new long[3];
        snapshots.register("region", MemorySegment.ofArray(region));
        OptionalLong restored = snapshots.restore();
        if (restored.isPresent()) {
            System.out.println("snapshot " + restored.getAsLong() + ": " + Arrays.toString(region));
        } else {
            Arrays.setAll(region, index -> 10 + index);
            snapshots.save(7);
        }
    }
}
