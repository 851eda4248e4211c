package dev.muster.itests.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Runs lines on the test cluster's head, each in a new folder that is also its home.
 *
 * @param onHead the command that runs its arguments on the head
 * @param answers where the real launchers' answers are kept for later runs
 */
record LineRunner(List<String> onHead, Path scratch, Path peers, Path muster, Optional<Path> answers) {
    private static final int PATIENCE_SECONDS = 40;

    Verdict compare(Peer peer, Line line) {
        return new Verdict(peer, line, underPeer(peer, line), under(peer.standIn(muster), peer, line));
    }

    /** Takes the shell words that start a launcher which reads lines as the peer does. */
    Answer under(String launcher, Peer peer, Line line) {
        return Answer.parse(run(peer, line, launcher));
    }

    Answer underPeer(Peer peer, Line line) {
        String launcher = "'" + peers.resolve(peer.program) + "'";
        if (answers.isEmpty()) {
            return Answer.parse(runPeer(peer, line, launcher));
        }
        try {
            String question = line.script(launcher)
                    + Answer.rankScript(peer)
                    + Files.getLastModifiedTime(peers.resolve(peer.program));
            Path kept = answers.get()
                    .resolve(UUID.nameUUIDFromBytes(question.getBytes(UTF_8)).toString());
            if (!Files.exists(kept)) {
                String text = runPeer(peer, line, launcher);
                Answer answer = Answer.parse(text);
                // A busy machine can cause a hang, and a kept one would excuse the line for ever.
                if (answer.hung()) {
                    return answer;
                }
                Path draft = Files.createTempFile(Files.createDirectories(answers.get()), "answer", "");
                Files.move(Files.writeString(draft, text), kept, StandardCopyOption.ATOMIC_MOVE);
            }
            return Answer.parse(Files.readString(kept));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The real launchers now and then fail when ranks end at once, so a failure after the start gets a second try. */
    private String runPeer(Peer peer, Line line, String launcher) {
        String first = run(peer, line, launcher);
        Answer answer = Answer.parse(first);
        return answer.ran() || answer.refused() ? first : run(peer, line, launcher);
    }

    private String run(Peer peer, Line line, String launcher) {
        try {
            Path folder = Files.createTempDirectory(scratch, "line").toRealPath();
            Files.createDirectory(folder.resolve("sub"));
            for (String file : line.files.keySet()) {
                Files.createDirectories(folder.resolve(file).getParent());
            }
            Path seen = Files.createFile(folder.resolve("seen"));
            Path printed = folder.resolve("printed");
            Files.writeString(folder.resolve("rank.txt"), Answer.rankScript(peer));
            List<String> command = new ArrayList<>(onHead);
            command.addAll(List.of("env", "-i", "--default-signal", "PATH=/usr/bin:/bin", "HOME=" + folder));
            command.addAll(List.of("JAVA_HOME=" + System.getProperty("java.home"), "bash", "-c"));
            // A file that this JVM has written could still be open in another thread's child, and so fail to run.
            command.add("install rank.txt rank; " + line.script("timeout -k 5 " + PATIENCE_SECONDS + " " + launcher));
            int status = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectInput(new File("/dev/null"))
                    .redirectOutput(printed.toFile())
                    .redirectErrorStream(true)
                    .start()
                    .onExit()
                    .join()
                    .exitValue();
            return Answer.text(status, Files.readString(seen), new String(Files.readAllBytes(printed), UTF_8))
                    .replace(folder.toString(), "$PWD");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
