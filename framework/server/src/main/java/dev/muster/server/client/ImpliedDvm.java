package dev.muster.server.client;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.JobHandedBack;
import dev.muster.dvm.ControlMessages.OfferJob;
import dev.muster.dvm.ControlMessages.Refused;
import dev.muster.dvm.DvmConnection;
import dev.muster.dvm.DvmFolder;
import dev.muster.dvm.JobResult;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.process.InheritedState;
import dev.muster.posix.process.OtherProcess;
import dev.muster.posix.process.ThisProcess;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The DVM that {@code MUSTER_DVM} names. It is offered the line first, so that this process reads no pipe that the line names. */
public final class ImpliedDvm {
    private final String name;

    /** A rank inherits the variable on hosts that the DVM's head is not on. */
    private final boolean inRank;

    private @Nullable Refusal unreachable;
    private @Nullable String whyHandedBack;

    private ImpliedDvm(String name, boolean inRank) {
        this.inRank = inRank;
        this.name = name;
    }

    /** Returns null if the variable is unset or empty. */
    public static @Nullable ImpliedDvm of(Environment variables) {
        String name = variables.text(DvmFolder.NAME_VARIABLE).orElse("");
        return name.isEmpty() ? null : new ImpliedDvm(name, variables.bytes("MUSTER_JOB") != null);
    }

    /** Runs the job there if the DVM takes it, and then returns its exit status. */
    public OptionalInt offer(List<Bytes> arguments, boolean restart) {
        DvmConnection dvm;
        try {
            dvm = DvmClient.connect(name);
        } catch (Refusal e) {
            unreachable = inRank ? null : e;
            return OptionalInt.empty();
        }
        Record answer = DvmClient.run(dvm, new OfferJob(arguments, restart, false));
        if (answer instanceof JobResult result) {
            return OptionalInt.of(result.status());
        } else if (answer instanceof Refused refused) {
            unreachable = new Refusal(refused.problem(), refused.remedy());
        } else {
            whyHandedBack = ((JobHandedBack) answer).why().toString();
        }
        return OptionalInt.empty();
    }

    /** Call it before a job that the DVM has not taken runs by itself. It refuses if the DVM should have been there. */
    public void allowPlainRun() {
        if (unreachable != null) {
            throw new Refusal(unreachable.getMessage(), "Or unset " + DvmFolder.NAME_VARIABLE + ", which names it.");
        }
        if (whyHandedBack != null) {
            sayNotUsed(whyHandedBack);
        }
    }

    /** Returns the DVM's name if a batch is to run there, or refuses as {@link #allowPlainRun} does. */
    public Optional<String> forBatch(boolean choosesDaemons, ToIntFunction<String> headOf) {
        if (inRank) {
            // Its jobs would wait there for the slots of that rank's job.
            return Optional.empty();
        }
        try {
            DvmConnection.open(new DvmFolder(), name).close();
        } catch (Refusal e) {
            unreachable = e;
            allowPlainRun();
            return Optional.empty();
        }
        if (choosesDaemons) {
            sayNotUsed("the batch has hosts or daemons of its own");
            return Optional.empty();
        }
        List<String> differences = stateOf(ThisProcess.id()).differencesFrom(stateOf(headOf.applyAsInt(name)));
        if (!differences.isEmpty()) {
            sayNotUsed(InheritedState.explain(differences));
            return Optional.empty();
        }
        return Optional.of(name);
    }

    private static InheritedState stateOf(int pid) {
        OtherProcess process = new OtherProcess(pid);
        return new InheritedState(process, process.environment());
    }

    private void sayNotUsed(String why) {
        System.err.print(StandardStreams.prefixed(
                "running without the DVM '" + name + "' of " + DvmFolder.NAME_VARIABLE + ": " + why));
    }
}
