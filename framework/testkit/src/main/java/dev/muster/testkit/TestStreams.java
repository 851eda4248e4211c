package dev.muster.testkit;

import dev.muster.core.Bytes;
import dev.muster.core.Loop;
import dev.muster.services.JobStreams;
import java.util.ArrayList;
import java.util.List;

/** A job's streams, which keep what is written to them. */
public final class TestStreams implements JobStreams {
    private final Loop loop;
    private final List<Bytes> output = new ArrayList<>();
    private List<Bytes> errors = new ArrayList<>();
    private boolean joined;

    public TestStreams(Loop loop) {
        this.loop = loop;
    }

    /** From now on both streams lead to the same place, as after {@code 2>&1}. */
    public void join() {
        errors = output;
        joined = true;
    }

    public Bytes output() {
        return Bytes.join(output);
    }

    public Bytes errors() {
        return Bytes.join(errors);
    }

    @Override
    public void writeOutput(Bytes data, Runnable written) {
        output.add(data);
        loop.post(written);
    }

    @Override
    public void writeErrors(Bytes data, Runnable written) {
        errors.add(data);
        loop.post(written);
    }

    @Override
    public boolean areJoined() {
        return joined;
    }

    @Override
    public void whenWritten(Runnable callback) {
        loop.post(callback);
    }
}
