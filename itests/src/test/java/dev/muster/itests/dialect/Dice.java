package dev.muster.itests.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** Seeded random choices. */
final class Dice {
    private final String seed;
    private final Random random;

    Dice(String seed) {
        this.seed = seed;
        random = new Random(UUID.nameUUIDFromBytes(seed.getBytes(UTF_8)).getLeastSignificantBits());
    }

    /** Each topic of a line has its own choices, so that a change to one leaves most recorded answers useful. */
    Dice about(String topic) {
        return new Dice(seed + " " + topic);
    }

    boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    int between(int least, int most) {
        return least + random.nextInt(most - least + 1);
    }

    /** A choice that is given twice is twice as likely. */
    String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** One to three different hosts of the test cluster. */
    List<String> hosts() {
        List<String> hosts = new ArrayList<>(List.of("head", "node1", "node2"));
        Collections.shuffle(hosts, random);
        return hosts.subList(0, Integer.parseInt(pick("1", "2", "2", "2", "3")));
    }
}
