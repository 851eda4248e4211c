import dev.muster.client.Dvm;
import dev.muster.client.DvmJob;
import dev.muster.client.DvmResult;

/** Submits jobs to the DVM that its argument names. */
public final class Submitter {
    public static void main(String[] arguments) throws InterruptedException {
        try (Dvm dvm = Dvm.connect(arguments[0])) {
            DvmResult failed = dvm.submit("-n", "1", "sh", "-c", "echo output; exit 3").await();
            System.out.println("failed " + failed.status() + " on " + failed.hosts().size() + " host");
            DvmResult refused = dvm.submit("--no-such-option").await();
            System.out.println("refused " + refused.status() + " " + refused.messages().contains("--no-such-option"));
            DvmJob endless = dvm.submit("-n", "1", "sleep", "600");
            endless.cancel();
            System.out.println("cancelled " + endless.await().status());
        }
    }
}
