package dev.muster.pmi.pmix.loader;

import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.PmixVersion;

/** What {@code muster doctor} asks of a node's libpmix. It has no program, so it tries the one that would serve any. */
public final class LibraryCheck {
    private LibraryCheck() {}

    /** Refuses if there is none, or only one that cannot serve every program. */
    public static void examine(Node node) {
        String file = node.get(Library.FILE);
        Library library = LibraryLoader.load(
                file.equals(Library.FILE.defaultText())
                        ? LibraryCandidates.ofSystem(
                                "only a program that has a libpmix of its own, as most do, can run here")
                        : LibraryCandidates.named(file, node.environment(), ""));
        if (library.version().isBefore(PmixVersion.V4_1)) {
            throw new Refusal(
                    library.file() + " has version " + library.version() + ", which "
                            + library.shortcomings().orElseThrow(),
                    "A program with a newer libpmix of its own is served by that, unless --mca " + Library.FILE.name()
                            + " names this one.");
        }
    }
}
