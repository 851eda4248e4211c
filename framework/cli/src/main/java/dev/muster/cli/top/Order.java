package dev.muster.cli.top;

import dev.muster.core.Refusal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The order of a table's rows. Each has a key, and a name for {@code --sort}. */
enum Order {
    ODD("x"),
    RANK("r"),
    CPU("c"),
    MEMORY("m"),
    OUTPUT("o"),
    QUIET("w");

    private final String key;

    Order(String key) {
        this.key = key;
    }

    static Optional<Order> ofKey(String pressed) {
        return Arrays.stream(values())
                .filter(order -> order.key.equals(pressed))
                .findFirst();
    }

    static Order named(String name) {
        List<String> names = Arrays.stream(values()).map(Order::toString).toList();
        int place = names.indexOf(name.toLowerCase(Locale.ROOT));
        if (place < 0) {
            throw new Refusal("--sort cannot be '" + name + "'", "Give one of: " + String.join(", ", names) + ".");
        }
        return values()[place];
    }

    /** Rows with most of it come first. */
    Optional<Measure> measure() {
        return this == ODD || this == RANK ? Optional.empty() : Optional.of(Measure.valueOf(name()));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
