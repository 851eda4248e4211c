package dev.muster.runtime.preload;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.errmgr.Failure;
import dev.muster.filem.Filem;
import dev.muster.filem.PreloadList;
import dev.muster.filem.base.PreloadRequest;
import dev.muster.files.FileTasks;
import dev.muster.files.PathBytes;
import dev.muster.mca.Selector;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.OtherFailure;
import dev.muster.runtime.protocol.PreloadPlan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a job preloads, on the head. The files are found and the component is chosen once, before the first launch. */
public final class JobPreload {
    private final PreloadRequest request;
    private final boolean startsCopies;
    private @Nullable PreloadPlan plan;

    public JobPreload(PreloadRequest request) {
        this(request, !request.programs().isEmpty());
    }

    private JobPreload(PreloadRequest request, boolean startsCopies) {
        this.request = request;
        this.startsCopies = startsCopies;
    }

    /** The same files, for a job with other programs. */
    public JobPreload asFiles() {
        return new JobPreload(request, false);
    }

    /** The same with all that a parent job, typed in the same folder, has preloaded. */
    public JobPreload withFilesOf(JobPreload parent) {
        List<Bytes> files = new ArrayList<>(parent.request.files());
        files.addAll(request.files());
        List<PreloadRequest.ProgramSearch> programs = new ArrayList<>(parent.request.programs());
        programs.addAll(request.programs());
        return new JobPreload(new PreloadRequest(files, programs, request.folder()), startsCopies);
    }

    /** Refuses if there is no component, and else answers later. */
    public void check(Node node, Selector selector, Runnable good, Consumer<Failure> bad) {
        if (selector.allowedNames(Frameworks.FILEM).isEmpty()) {
            throw new Refusal(
                    "--preload-binary and --preload-files need a filem component, and none is installed and allowed",
                    "Use an installation that has one, such as filem-broadcast. 'muster info filem' lists them.");
        }
        Selector.Chosen<Filem> filem = selector.one(Frameworks.FILEM);
        Path parent = Filem.parentFolder(node);
        new FileTasks(node)
                .run(
                        () -> findFault(filem, parent),
                        fault -> fault.ifPresentOrElse(bad, good),
                        reason -> bad.accept(Failure.of(
                                new Refusal(
                                        "cannot preload: " + reason,
                                        "Check the names after --preload-files, and the files' permissions."),
                                "")));
    }

    private Optional<Failure> findFault(Selector.Chosen<Filem> filem, Path parent) throws IOException {
        try {
            PreloadList files = request.locate();
            filem.component().check(files, parent);
            Map<Bytes, Bytes> sources = new LinkedHashMap<>();
            files.sources().forEach((name, path) -> sources.put(name, PathBytes.ofRelative(path)));
            plan = new PreloadPlan(filem.name(), sources, List.copyOf(files.programs()), startsCopies);
            return Optional.empty();
        } catch (PreloadRequest.UnusableProgramException e) {
            return Optional.of(OtherFailure.withStatus(e.status, requireNonNull(e.getMessage())));
        } catch (Refusal e) {
            return Optional.of(Failure.of(e, ""));
        }
    }

    /** Known once the check has passed. */
    public PreloadPlan plan() {
        return requireNonNull(plan);
    }
}
