package dev.muster.core;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/** A facility of a real node: it runs a program for what it prints, on behalf of a component that owns no process. */
@ProviderType
public interface Tools {
    /**
     * Starts the command, which is never left behind, or refuses.
     *
     * @param printed gets its output on the loop; none if it fails, takes too long, or prints more than 16 MiB
     * @return what ends it without a result
     */
    Runnable ask(List<String> command, Duration limit, Consumer<Bytes> printed);
}
