package dev.muster.posix;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What /proc says about other processes. */
public final class Processes {
    private static final int TICKS_PER_SECOND = 100;

    /** A living process. Its CPU time includes that of the children which it has waited for. */
    public record Member(int pid, int session, int group, boolean stopped, long cpuMs) {
        public long residentKb() {
            return statusKb(Integer.toString(pid), "VmRSS:");
        }
    }

    private Processes() {}

    /** Returns the living processes of the sessions, which are all their leaders' descendants that did not detach. */
    public static List<Member> inSessions(Set<Integer> sessions) {
        List<Member> members = new ArrayList<>();
        for (String name : sessions.isEmpty() ? new String[0] : requireNonNull(new File("/proc").list())) {
            if (!Character.isDigit(name.charAt(0))) {
                continue;
            }
            int pid = Integer.parseInt(name);
            int session = Libc.GETSID.attempt(pid);
            String stat =
                    sessions.contains(session) ? read("/proc/" + pid + "/stat").toLatin1() : "";
            if (stat.isEmpty()) {
                continue;
            }
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            boolean onlyAwaitsItsParent = (fields[0].equals("Z") && fields[17].equals("1")) || fields[0].equals("X");
            if (!onlyAwaitsItsParent) {
                long ticks = 0;
                for (int i = 11; i <= 14; i++) {
                    ticks += Long.parseLong(fields[i]);
                }
                int group = Integer.parseInt(fields[2]);
                members.add(new Member(pid, session, group, fields[0].equals("T"), ticks * 1000 / TICKS_PER_SECOND));
            }
        }
        return members;
    }

    /** Returns the content of a file that the kernel makes up, or nothing if it is gone. */
    public static Bytes read(String file) {
        try (InputStream in = new FileInputStream(file)) {
            return Bytes.wrap(in.readAllBytes());
        } catch (IOException e) {
            return Bytes.EMPTY;
        }
    }

    /** Returns the first word after the label that starts a line of the file. */
    public static Optional<String> labelled(String file, String label) {
        for (String line : read(file).toLatin1().split("\n", -1)) {
            if (line.startsWith(label)) {
                return Optional.of(line.substring(label.length()).strip().split(" ", -1)[0]);
            }
        }
        return Optional.empty();
    }

    static long statusKb(String process, String label) {
        return Long.parseLong(labelled("/proc/" + process + "/status", label).orElse("0"));
    }
}
