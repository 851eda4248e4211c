package dev.muster.dvm;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a client asks a DVM to run. The umask and the limits are always those of the client's process.
 *
 * @param folder an absolute path, or null for the current folder of the client's process
 * @param environment null for the variables that the client's process was started with
 * @param attached whether the job has the client's standard input and terminal; if not, its input is empty
 */
public record Submission(
        List<Bytes> arguments,
        @Nullable Bytes folder,
        @Nullable Environment environment,
        boolean attached) {

    public static Submission read(WireReader in) {
        return new Submission(
                in.list(WireReader::bytes),
                in.flag() ? in.bytes() : null,
                in.flag() ? Environment.read(in) : null,
                in.flag());
    }

    public Bytes toBytes() {
        WireWriter out = new WireWriter().number(arguments.size());
        for (Bytes argument : arguments) {
            if (argument.indexOf('\0', 0) >= 0) {
                throw new Refusal(
                        "an argument holds a NUL character, which no program can be given",
                        "Pass such data in a file.");
            }
            out.bytes(argument);
        }
        out.flag(folder != null);
        if (folder != null) {
            out.bytes(folder);
        }
        out.flag(environment != null);
        if (environment != null) {
            environment.write(out);
        }
        return out.flag(attached).toBytes();
    }
}
