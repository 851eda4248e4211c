package dev.muster.dvm;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.List;

/**
 * A command line that a client gives a DVM. The folder, variables, umask and limits are those of the client's process.
 *
 * @param attached whether the job has the client's standard input and terminal; if not, its input is empty
 */
public record Submission(List<Bytes> arguments, boolean attached) {
    /** Released clients send two flags, always unset, between the arguments and {@code attached}. */
    static Submission read(WireReader in) {
        List<Bytes> arguments = in.list(WireReader::bytes);
        for (int flag = 0; flag < 2; flag++) {
            if (in.flag()) {
                throw new IllegalArgumentException("an unknown flag is set");
            }
        }
        return new Submission(arguments, in.flag());
    }

    void write(WireWriter out) {
        out.number(arguments.size());
        for (Bytes argument : arguments) {
            if (argument.indexOf('\0', 0) >= 0) {
                throw new Refusal(
                        "an argument holds a NUL character, which no program can be given",
                        "Pass such data in a file.");
            }
            out.bytes(argument);
        }
        out.flag(false).flag(false).flag(attached);
    }
}
