package dev.muster.odls.spawn;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.posix.Libc;
import dev.muster.posix.Native;
import dev.muster.posix.child.Programs;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a host's system offers, beside what Muster needs of it.
 *
 * @param fileNameEncoding the JVM's, which is not UTF-8 where the locale C.UTF-8 is missing
 * @param stubFailed whether the installation has a compiled stub that this host could not load
 */
record HostSystem(
        String kernel, String glibc, String fileNameEncoding, boolean stubFailed, List<String> missingPrograms) {
    private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})");

    /** What the guardian runs to clean up after a daemon that was killed. */
    private static final List<String> PROGRAMS =
            List.of("chmod", "env", "find", "grep", "rm", "sed", "sleep", "timeout");

    static HostSystem read(Environment variables) {
        Environment path = new Environment()
                .set("PATH", "/usr/bin:/bin:" + variables.text("PATH").orElse("/usr/local/bin"));
        return new HostSystem(
                System.getProperty("os.version"),
                Native.readString(Libc.GNU_GET_LIBC_VERSION.call()).toString(),
                System.getProperty("sun.jnu.encoding", "UTF-8"),
                System.getProperty("muster.stub") != null && !Native.hasStub(),
                PROGRAMS.stream()
                        .filter(name -> Programs.findOnPath(Bytes.utf8(name), path, Bytes.utf8("/"))
                                .isEmpty())
                        .toList());
    }

    /** Throws one refusal that names all that falls short. */
    void check() {
        List<String> problems = new ArrayList<>();
        List<String> remedies = new ArrayList<>();
        if (isBefore(kernel, 4, 18) || isBefore(glibc, 2, 28)) {
            problems.add("this host has Linux " + kernel + " and glibc " + glibc
                    + ", and Muster needs Linux 4.18 and glibc 2.28");
            remedies.add("Use a newer system, such as RHEL 8 or SLES 15 SP3.");
        }
        if (!fileNameEncoding.equals("UTF-8")) {
            problems.add("there is no locale C.UTF-8, so Muster cannot open files whose names are not ASCII");
            remedies.add("Have it installed (glibc-common, glibc-locale-base or libc-bin).");
        }
        if (stubFailed) {
            problems.add("the compiled stub in lib/cache does not load here, so Muster starts more slowly");
            remedies.add("Install Muster on a file system that is not mounted noexec, or run libexec/make-cache here.");
        }
        if (!missingPrograms.isEmpty()) {
            problems.add("a killed daemon would leave ranks or files behind, for lack of "
                    + String.join(", ", missingPrograms));
            remedies.add("Have coreutils, findutils, grep and sed installed.");
        }
        if (!problems.isEmpty()) {
            throw new Refusal(String.join("\n", problems), String.join("\n", remedies));
        }
    }

    private static boolean isBefore(String version, int major, int minor) {
        Matcher numbers = VERSION.matcher(version);
        if (!numbers.lookingAt()) {
            return false;
        }
        int found = Integer.parseInt(numbers.group(1));
        return found < major || (found == major && Integer.parseInt(numbers.group(2)) < minor);
    }
}
