package dev.muster.runtime;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.util.List;

/**
 * One of a job's programs.
 *
 * @param variables what it gets on top of the job's
 * @param directoryRequired whether the user named the folder
 */
public record ProgramSpec(List<Bytes> command, Environment variables, Bytes directory, boolean directoryRequired) {
    static ProgramSpec read(WireReader in) {
        return new ProgramSpec(in.list(WireReader::bytes), Environment.read(in), in.bytes(), in.flag());
    }

    void write(WireWriter out) {
        variables.write(out.list(command, WireWriter::bytes));
        out.bytes(directory).flag(directoryRequired);
    }
}
