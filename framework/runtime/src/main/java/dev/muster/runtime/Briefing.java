package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.PackedList;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.mca.Plugin;
import dev.muster.mca.Settings;
import dev.muster.plm.Target;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * What a daemon reads on its standard input.
 *
 * @param launcher the index of the daemon that starts it
 * @param wave the daemons that are being started together, with consecutive indices if {@code alongTree}
 * @param alongTree whether it starts its children in the tree over the head and the wave
 * @param resilient whether the run outlives the loss of a daemon
 */
public record Briefing(
        Installation installation,
        Bytes secret,
        Settings settings,
        int launcher,
        Bytes launcherContact,
        List<Target> wave,
        boolean alongTree,
        boolean resilient) {

    static final int SECRET_BYTES = 32;

    /** Every version starts with its own name, so that any other can refuse it before reading on. */
    public static Briefing read(Bytes encoded, String ownVersion) {
        WireReader in = new WireReader(encoded);
        String version = in.text();
        if (!version.equals(ownVersion)) {
            throw new Refusal(
                    "this host has Muster " + ownVersion + ", and the head has " + version,
                    "Install the same version at the same path on every host.");
        }
        return new Briefing(
                new Installation(version, in.list(WireReader::text), in.list(Plugin::read)),
                in.bytes(),
                Settings.read(in),
                in.integer(),
                in.bytes(),
                PackedList.read(in, Target::read),
                in.flag(),
                in.flag());
    }

    /** Returns four bytes of length, and what {@link #read} takes. */
    Bytes encode() {
        WireWriter out = new WireWriter()
                .text(installation.version())
                .list(installation.daemonCommand(), WireWriter::text)
                .list(installation.plugins(), (w, plugin) -> plugin.write(w))
                .bytes(secret);
        settings.write(out);
        out.number(launcher).bytes(launcherContact);
        Bytes body = PackedList.write(out, wave, (w, target) -> target.write(w))
                .flag(alongTree)
                .flag(resilient)
                .toBytes();
        return Bytes.chain(
                List.of(Bytes.wrap(ByteBuffer.allocate(4).putInt(body.length()).array()), body));
    }
}
