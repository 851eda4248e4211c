package dev.muster.runtime.protocol;

import dev.muster.core.Bytes;
import dev.muster.core.PackedList;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.core.protocol.Framing;
import dev.muster.core.protocol.RecordCodec;
import dev.muster.mca.Settings;
import dev.muster.plm.Target;
import dev.muster.runtime.Installation;
import java.util.List;

/**
 * What a daemon reads on its standard input, or from a private file.
 *
 * @param launcher the index of the daemon that starts it
 * @param tree the daemons that start each other along a tree, this one among them; empty if it starts none
 * @param input where the daemon on the head's own machine gets the head's standard input
 */
public record Briefing(
        Installation installation,
        Bytes secret,
        Settings settings,
        int launcher,
        Bytes launcherContact,
        List<Target> tree,
        InputOffer input) {
    public static final int SECRET_BYTES = 32;

    /** The daemon of that index is to ask under the name. An empty name stands for no offer. */
    public record InputOffer(int daemon, String name) {
        public static final InputOffer NONE = new InputOffer(0, "");

        public boolean isFor(int index) {
            return daemon == index && !name.isEmpty();
        }
    }

    /** Every version starts with its own name, so that any other can refuse it before reading on. */
    public static Briefing read(Bytes encoded, String ownVersion) {
        String version = new WireReader(encoded).text();
        if (!version.equals(ownVersion)) {
            throw new Refusal(
                    "this host has Muster " + ownVersion + ", and the head has " + version,
                    "Install the same version at the same path on every host.");
        }
        WireReader in = new WireReader(encoded);
        return new Briefing(
                RecordCodec.read(Installation.class, in),
                in.bytes(),
                Settings.read(in),
                in.integer(),
                in.bytes(),
                PackedList.read(in, Target::read),
                new InputOffer(in.integer(), in.text()));
    }

    /** Returns a frame of what {@link #read} takes. */
    public Bytes encode() {
        WireWriter out = RecordCodec.write(new WireWriter(), installation).bytes(secret);
        settings.write(out);
        out.number(launcher).bytes(launcherContact);
        return Framing.frame(PackedList.write(out, tree, (to, target) -> target.write(to))
                .number(input.daemon)
                .text(input.name)
                .toBytes());
    }

    /** Returns the same from another launcher. */
    public Briefing from(int daemon, Bytes contact) {
        return new Briefing(installation, secret, settings, daemon, contact, tree, input);
    }
}
