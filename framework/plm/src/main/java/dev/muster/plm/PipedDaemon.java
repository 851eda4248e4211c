package dev.muster.plm;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.services.ChildProcess;
import dev.muster.services.Command;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A daemon whose launcher carries its standard streams, and lasts as long as it does. */
final class PipedDaemon implements StartedDaemon {
    private final Loop loop;
    private final int index;
    private final Owner owner;
    private @Nullable ChildProcess launcher;
    private boolean greeted;

    PipedDaemon(Loop loop, int index, Owner owner) {
        this.loop = loop;
        this.index = index;
        this.owner = owner;
    }

    @Override
    public void start(List<String> command, Bytes briefing) {
        List<String> words = new ArrayList<>(command);
        words.add(Integer.toString(index));
        Command attempt = owner.attempt(words);
        ChildProcess process = owner.run(attempt);
        launcher = process;
        process.stream().write(briefing);
        GreetedStream.await(loop, process.stream(), stream -> {
            greeted = true;
            owner.greeted(stream);
        });
        process.onErrorLine(owner::takesLine);
        process.onExit(exit -> {
            process.stream().close();
            owner.ended(owner.nameOf(attempt) + " " + exit + process.lastLines());
            owner.gone();
        });
    }

    @Override
    public void close() {
        requireNonNull(launcher).stream().closeOutput();
        if (!greeted) {
            launcher.kill();
        }
    }

    @Override
    public String kill() {
        requireNonNull(launcher).kill();
        return launcher.lastLines();
    }
}
