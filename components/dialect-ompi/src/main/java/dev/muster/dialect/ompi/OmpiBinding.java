package dev.muster.dialect.ompi;

import dev.muster.dialect.Rule;
import java.util.List;

/** Which CPUs each rank gets. */
final class OmpiBinding {
    private OmpiBinding() {}

    static List<Rule> rules() {
        return List.of(
                Rule.option("--bind-to-none").means("--bind-to none"),
                Rule.option("--bind-to-core").means("--bind-to core"),
                Rule.option("--bind-to-socket").means("--bind-to socket"),
                Rule.option("--cpus-per-proc", "--cpus-per-rank").takes("N").means("--map-by :PE={N}"));
    }
}
