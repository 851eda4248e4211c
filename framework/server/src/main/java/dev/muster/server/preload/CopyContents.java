package dev.muster.server.preload;

import dev.muster.mca.Plugin;
import dev.muster.server.preload.TarArchive.Member;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * What goes into a copy: the part of an installation that a daemon needs, the plug-ins, and a Java runtime.
 *
 * <p>The runtime is the JDK without its tools, sources and desktop libraries. One from jlink would be smaller, but the AOT cache fits
 * only the JDK's own image of modules, and the head may have neither jlink nor a place to train another.
 */
final class CopyContents {
    static final String JAVA_COMMAND = "java-command.sh";

    /** The last part of the path by which the AOT cache knows the joined jar. */
    static final String CACHED_JAR_NAME = "199";

    private static final Pattern NOT_FOR_A_DAEMON = Pattern.compile(
            ".*\\.(jsa|zip|sym|diz|debuginfo|jfc)|lib(awt.*|jawt|fontmanager|freetype|lcms|mlib_image|splashscreen|javajpeg|jsound)\\.so"
                    + "|.*['\\n].*");

    private final LocalInstallation local;
    private final List<Member> members = new ArrayList<>();

    private CopyContents(LocalInstallation local) {
        this.local = local;
    }

    /** A copy is passed on with its list, so that each host checks it against the first sender's files. */
    static List<Member> ofCopy(Path copy) throws IOException {
        List<Member> members = new ArrayList<>();
        for (String name : FileList.names(copy)) {
            members.add(Member.of(name, copy.resolve(name)));
        }
        members.add(Member.of(FileList.NAME, copy.resolve(FileList.NAME)));
        return members;
    }

    /** Takes what {@code bin/muster} would run for a daemon, as words that each end in a null character. */
    static List<Member> ofInstallation(LocalInstallation local, String javaCommand, List<Plugin> plugins)
            throws IOException {
        CopyContents contents = new CopyContents(local);
        for (String folder : List.of("bin", "libexec", "lib")) {
            contents.add(folder, local.home.resolve(folder), false);
        }
        for (String name : List.of("bin/java", "release", "conf", "lib")) {
            contents.add("runtime/" + name, local.javaHome.resolve(name), true);
        }
        for (int i = 0; i < plugins.size(); i++) {
            if (plugins.get(i).problem().isEmpty()) {
                contents.members.add(Member.of(
                        LocalInstallation.nameInCopy(i, plugins.get(i)),
                        Path.of(plugins.get(i).jar())));
            }
        }
        String joined = "lib/cache/" + local.build() + ".jar";
        contents.add(joined, local.home.resolve(joined), false);
        List<Member> members = contents.members;
        long seconds = members.getFirst().seconds();
        String script = contents.script(List.of(javaCommand.split("\0", -1)), joined);
        members.add(Member.ofText("lib/" + JAVA_COMMAND, script, seconds));
        members.add(Member.ofText(FileList.NAME, FileList.of(members), seconds));
        return members;
    }

    /** Links are followed, since a distribution's JDK has many into /etc. */
    private void add(String name, Path path, boolean withFolders) throws IOException {
        if (Files.isRegularFile(path) && Files.isReadable(path)) {
            members.add(Member.of(name, path));
            return;
        }
        for (File file : Objects.requireNonNullElse(path.toFile().listFiles(), new File[0])) {
            if ((withFolders || file.isFile())
                    && !NOT_FOR_A_DAEMON.matcher(file.getName()).matches()) {
                add(name + "/" + file.getName(), file.toPath(), withFolders);
            }
        }
    }

    /** Returns the command for {@code preload-start.sh}, and adds the files of the start-up cache that it names. */
    private String script(List<String> command, String joined) throws IOException {
        int classPath = command.indexOf("-cp") + 1;
        if (classPath == 0) {
            throw new IOException("bin/muster does not say how it starts a daemon");
        }
        // The link is made only when the copy has been checked.
        StringBuilder script = new StringBuilder("[ -e \"$muster_joined\" ] || muster_joined=$muster_home/" + joined
                + "\nexec \"$muster_home/runtime/bin/java\"");
        String cache = local.home + "/lib/cache/";
        for (String word : command.subList(1, classPath + 1)) {
            int start = word.indexOf("=" + cache) + 1;
            String option = word;
            if (start > 0) {
                String name = inCopy(word.substring(start + cache.length()));
                members.add(Member.of("lib/cache/" + name, Path.of(word.substring(start))));
                option = word.substring(0, start) + cache + name;
            }
            if (!option.startsWith("-Dmuster.script.")) {
                script.append(' ').append(relocated(option, joined));
            }
        }
        return script + " \"$@\"\n";
    }

    /** The files that fit one JDK have its name, and the copy's is {@code runtime}. */
    private String inCopy(String name) throws IOException {
        if (name.endsWith("providers")) {
            return "runtime-providers";
        }
        return name.endsWith(".aot") ? "runtime-" + name.substring(name.lastIndexOf(local.build())) : name;
    }

    /** Returns the word for a shell, with the copy's paths in place of this installation's. */
    private String relocated(String word, String joined) {
        String home = local.home.toString();
        String marked = word.replace("/proc/self/fd/" + CACHED_JAR_NAME, "\0j")
                .replace(home + "/" + joined, "\0j")
                .replaceAll("(^|[=:])" + Pattern.quote(home) + "(?=/|$)", "$1\0h");
        return PreloadStarter.quoted(marked)
                .replace("\0j", "'\"$muster_joined\"'")
                .replace("\0h", "'\"$muster_home\"'");
    }
}
