package dev.muster.server.preload;

import dev.muster.core.Refusal;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** The first program that a new copy runs. It checks the copy, gives it its name in one step, and prunes the others. */
public final class CopyInstaller {
    private CopyInstaller() {}

    /** Takes the folder into which the copy was unpacked, and the one that it is to become. */
    public static void main(String[] arguments) {
        try {
            install(Path.of(arguments[0]), Path.of(arguments[1]), () -> System.out.println("busy"));
        } catch (IOException e) {
            System.err.println("the copy failed its check: " + e.getMessage());
            System.exit(Refusal.EXIT_STATUS);
        }
    }

    static void install(Path unpacked, Path copy, Runnable progress) throws IOException {
        FileList.verify(unpacked, progress);
        // Else a crash of this host could leave a copy that has its name, and not its contents.
        for (TarArchive.Member member : CopyContents.ofCopy(unpacked)) {
            try (FileChannel file = FileChannel.open(unpacked.resolve(member.name()))) {
                file.force(false);
            }
            progress.run();
        }
        Path joined = Path.of(LocalInstallation.at(unpacked).build() + ".jar");
        if (Files.exists(unpacked.resolve("lib/cache").resolve(joined))) {
            Files.createSymbolicLink(unpacked.resolve("lib/cache/" + CopyContents.CACHED_JAR_NAME), joined);
        }
        CopyCache.markUsed(unpacked);
        // Java loads its own classes from the unpacked folder, so this comes before that has moved.
        CopyCache.prune(unpacked, copy, progress);
        if (Files.exists(copy) && !isWhole(copy, progress)) {
            CopyCache.remove(copy);
        }
        try {
            Files.move(unpacked, copy, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            // Another host may have been quicker.
            if (!isWhole(copy, progress)) {
                throw e;
            }
        }
    }

    private static boolean isWhole(Path copy, Runnable progress) {
        try {
            FileList.verify(copy, progress);
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
