package dev.muster.pmi.pmix.loader;

import dev.muster.core.Refusal;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.PmixVersion;
import dev.muster.posix.Libc;
import dev.muster.posix.Memory;
import dev.muster.posix.Native;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Loads the first of a job's candidates that fits. It calls the system's loader, because the JDK does not tell why a load failed. */
public final class LibraryLoader implements Predicate<String> {
    private static final int RTLD_LAZY = 1;
    private static final int RTLD_NOLOAD = 4;
    /** Otherwise its own plug-ins cannot be loaded, and those of its hwloc switch themselves off. */
    private static final int RTLD_GLOBAL = 0x100;

    private final LibraryCandidates candidates;
    private final Memory memory;
    /** What has been opened for the file that is being tried. */
    private final List<Long> handles = new ArrayList<>();

    private final List<String> faults = new ArrayList<>();
    private boolean tooOld;
    private boolean lacksLibrary;

    private LibraryLoader(LibraryCandidates candidates, Memory memory) {
        this.candidates = candidates;
        this.memory = memory;
    }

    /** Refuses if none fits, and then lists where it has looked. */
    public static Library load(LibraryCandidates candidates) {
        try (Memory memory = new Memory()) {
            // Looking up a function frees the loader's message, so those that read it are looked up first.
            Libc.DLERROR.call();
            Libc.DLCLOSE.address();
            Native.readString(memory.string(""));
            LibraryLoader loader = new LibraryLoader(candidates, memory);
            for (String file : candidates.files()) {
                Optional<Library> library = loader.attempt(file);
                if (library.isPresent()) {
                    return library.get();
                }
                // Or the next one would be bound to this one's libraries.
                loader.closeAll();
            }
            throw loader.refusal();
        }
    }

    /** Whether this process has loaded a library of that name. */
    @Override
    public boolean test(String name) {
        return open(name, RTLD_NOLOAD) != 0;
    }

    private Optional<Library> attempt(String file) {
        boolean isPath = file.contains("/");
        boolean ranksOwn = candidates.mapped().contains(file);
        // Another than the rank's own may know better where its libraries are.
        long handle = ranksOwn ? 0 : open(file, 0);
        if (handle == 0) {
            if (isPath) {
                for (String needed : Dependencies.of(file, candidates.mapped(), candidates.folders(), this)) {
                    open(needed, 0);
                }
            }
            handle = open(file, 0);
        }
        if (handle == 0) {
            String why = Native.readString(Libc.DLERROR.call()).toString();
            lacksLibrary |= why.contains(": cannot open") && !why.startsWith(file + ": ");
            faults.add(
                    isPath
                            ? file + " cannot be loaded: " + why.replace(file + ": ", "")
                            : "the system's loader says: " + why);
            return Optional.empty();
        }
        Library library = new Library(file, handle);
        Optional<String> fault = faultOf(library);
        if (fault.isPresent()) {
            faults.add((isPath ? "" : "the system's ") + file + " " + fault.get());
            return Optional.empty();
        }
        open(file, RTLD_NOLOAD | RTLD_GLOBAL);
        if (ranksOwn && !candidates.prefix().isEmpty()) {
            for (String name : List.of("PMIX_PREFIX", "PMIX_INSTALL_PREFIX")) {
                Libc.SETENV.require(memory.string(name), memory.string(candidates.prefix()), 1);
            }
        }
        return Optional.of(library);
    }

    private Optional<String> faultOf(Library library) {
        Optional<String> lacking = library.lacking();
        if (lacking.isPresent()) {
            return Optional.of("is older than 3.2 or another library: it lacks " + lacking.get());
        }
        if (library.version().isBefore(candidates.oldest())) {
            tooOld = true;
            return Optional.of("has version " + library.version());
        }
        return Optional.empty();
    }

    private long open(String file, int flags) {
        long handle = Libc.DLOPEN.call(memory.string(file), RTLD_LAZY | flags);
        if (handle != 0) {
            handles.add(handle);
        }
        return handle;
    }

    private void closeAll() {
        while (!handles.isEmpty()) {
            Libc.DLCLOSE.call(handles.removeLast());
        }
    }

    private Refusal refusal() {
        PmixVersion oldest = candidates.oldest();
        StringBuilder problem = new StringBuilder("the program uses PMIx, as Open MPI does, and so needs libpmix ")
                .append(oldest.series())
                .append(" or newer, but:");
        for (List<String> lines : List.of(candidates.searched(), faults)) {
            for (String line : lines) {
                problem.append("\n  ").append(line);
            }
        }
        String parameter = "--mca " + Library.FILE.name();
        String remedy;
        if (candidates.named()) {
            remedy = "Mend the path in " + parameter
                    + ", or leave that out, so that Muster takes the program's own libpmix or"
                    + " the system's (Debian and Ubuntu: libpmix2).";
        } else {
            remedy = "Name one with " + parameter + " PATH, or put its folder into the job's LD_LIBRARY_PATH. "
                    + (tooOld || lacksLibrary
                            ? "conda-forge's libpmix needs no root."
                            : "It is in conda-forge's libpmix, which needs no root, in libpmix2 on Debian, Ubuntu and"
                                    + " SLES, and in pmix on Fedora and RHEL.");
        }
        return new Refusal(
                problem.toString(),
                (lacksLibrary ? "Add the folder of the library that it lacks to the job's LD_LIBRARY_PATH. " : "")
                        + remedy);
    }
}
