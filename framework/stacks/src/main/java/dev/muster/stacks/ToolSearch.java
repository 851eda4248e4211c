package dev.muster.stacks;

import dev.muster.core.Environment;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds a tool for one rank. It may block, since the rank's folders may be on the very file system that it hangs on. */
record ToolSearch(String name, Environment ofHost, RankProgram rank, boolean comesWithProgram) {
    /** Returns the tool's path. */
    Optional<String> find() {
        List<String> folders = new ArrayList<>();
        // An interpreter's tool must fit its version, so the rank's own comes first.
        for (Environment variables :
                comesWithProgram ? List.of(rank.environment(), ofHost) : List.of(ofHost, rank.environment())) {
            variables.text("VIRTUAL_ENV").ifPresent(prefix -> folders.add(prefix + "/bin"));
            folders.addAll(List.of(variables.text("PATH").orElse("").split(":", -1)));
        }
        return (comesWithProgram ? besideProgram() : Optional.<String>empty())
                .or(() -> folders.stream()
                        .filter(folder -> folder.startsWith("/"))
                        .map(folder -> new File(folder, name))
                        .filter(ToolSearch::isProgram)
                        .map(File::getPath)
                        .findFirst());
    }

    /** A JDK or a conda environment need not be on any PATH. In a shared folder, another user's file must not be run. */
    private Optional<String> besideProgram() {
        File program = new File(rank.executable());
        File tool = new File(program.getParent(), name);
        try {
            return program.isAbsolute()
                            && isProgram(tool)
                            && Files.getOwner(tool.toPath(), LinkOption.NOFOLLOW_LINKS)
                                    .equals(Files.getOwner(program.toPath()))
                    ? Optional.of(tool.getPath())
                    : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static boolean isProgram(File file) {
        return file.isFile() && file.canExecute();
    }
}
