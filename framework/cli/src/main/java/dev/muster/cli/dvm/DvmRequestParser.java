package dev.muster.cli.dvm;

import dev.muster.cli.dialect.LineReader;
import dev.muster.cli.dialect.ReadLine;
import dev.muster.cli.options.JobLine;
import dev.muster.cli.options.Syntax;
import dev.muster.cli.restart.RestartCommand;
import dev.muster.cli.run.RunCommand;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.OfferJob;
import dev.muster.dvm.DvmFolder;
import dev.muster.server.dvm.DvmRequest;
import dev.muster.server.dvm.RequestParser;
import dev.muster.server.job.JobOrigin;
import dev.muster.server.job.ParsedJob;
import java.util.List;
import java.util.Optional;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** Parses what clients send to the DVM of this name. */
record DvmRequestParser(String dvmName) implements RequestParser {
    @Override
    public ParsedJob run(List<Bytes> arguments, JobOrigin origin) {
        ReadLine read = new LineReader(origin).jobOfDvm(arguments);
        JobLine line = read.line();
        requireForThisDvm(line.lines());
        line.requirePrograms();
        return RunCommand.job(read, origin);
    }

    @Override
    public ParsedJob restart(List<Bytes> arguments, JobOrigin origin) {
        RestartCommand command = new RestartCommand(arguments, origin);
        requireForThisDvm(command.options());
        return command.job();
    }

    @Override
    public OfferedLine offered(OfferJob offer, JobOrigin origin) {
        if (offer.restart()) {
            RestartCommand command = new RestartCommand(offer.arguments(), origin);
            boolean named = isNamed(command.options(), origin);
            return new OfferedLine(command.job(), named, List.of());
        }
        ReadLine read = new LineReader(origin).jobOfDvm(offer.arguments());
        boolean named = isNamed(read.line().lines(), origin);
        read.line().requirePrograms();
        return new OfferedLine(RunCommand.job(read, origin), named, read.warnings());
    }

    /** Returns whether the options name this DVM, and refuses unless they or the caller's variable do. */
    private boolean isNamed(List<CommandLine> lines, JobOrigin origin) {
        requireForThisDvm(lines);
        boolean named = Syntax.has(lines, "dvm");
        if (!named && !origin.environment().text(DvmFolder.NAME_VARIABLE).equals(Optional.of(dvmName))) {
            throw new Refusal("the job does not name the DVM '" + dvmName + "'", "Run it by itself.");
        }
        return named;
    }

    @Override
    public DvmRequest dvm(List<Bytes> arguments) {
        return DvmLine.parse(arguments);
    }

    private void requireForThisDvm(List<CommandLine> lines) {
        List<Option> questions = Syntax.uses(lines, "help", "h", "version");
        if (!questions.isEmpty()) {
            throw new Refusal(
                    "a job in a DVM cannot have " + Syntax.dashed(questions.getFirst()),
                    "Drop that option, or run the job without --dvm.");
        }
        String named = Syntax.single(lines, "dvm").orElse(dvmName);
        if (!named.equals(dvmName)) {
            throw new Refusal("a job for the DVM '" + named + "' was sent to '" + dvmName + "'", "Drop its --dvm.");
        }
    }
}
