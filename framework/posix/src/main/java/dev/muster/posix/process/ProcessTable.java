package dev.muster.posix.process;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.posix.Libc;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What /proc says about other processes. */
public final class ProcessTable {
    private static final int TICKS_PER_SECOND = 100;

    /** Ids are given out in a ring of 32768 or more, which no machine goes round in this time. */
    private static final Duration NO_FULL_ROUND = Duration.ofMillis(200);

    private static final int MAX_IDS_TO_TRY = 256;
    private static final int USUAL_FILE_BYTES = 4096;
    private static final int STAT_FIELDS_USED = 22;

    /** A living process. Its CPU time includes that of the children which it has waited for, and the system time. */
    public record Member(
            int pid, int session, int group, boolean stopped, long cpuMs, long residentKb, long systemMs) {}

    private ProcessTable() {}

    /** Returns the living processes of the sessions, which are all their leaders' descendants that did not detach. */
    public static List<Member> inSessions(Set<Integer> sessions) {
        return search(sessions, Set.of());
    }

    /**
     * The same for sessions that are no older than {@code age}, except that a process may come once for each thread. For
     * young ones it tries only the ids given out since, and so costs the same however many processes the machine has.
     *
     * @param ended processes that need no look
     */
    public static List<Member> inSessions(Set<Integer> sessions, Set<Integer> ended, Duration age) {
        if (sessions.isEmpty() || age.compareTo(NO_FULL_ROUND) > 0) {
            return search(sessions, ended);
        }
        String newest = read("/proc/sys/kernel/ns_last_pid").toLatin1().strip();
        int first = Collections.min(sessions);
        int last = newest.isEmpty() ? 0 : Integer.parseInt(newest);
        if (last < Collections.max(sessions) || last - first > ended.size() + MAX_IDS_TO_TRY) {
            return search(sessions, ended);
        }
        List<Member> members = new ArrayList<>();
        for (int pid = first; pid <= last; pid++) {
            addIfMember(pid, sessions, ended, members);
        }
        return members;
    }

    private static List<Member> search(Set<Integer> sessions, Set<Integer> ended) {
        List<Member> members = new ArrayList<>();
        for (String name : sessions.isEmpty() ? new String[0] : requireNonNull(new File("/proc").list())) {
            if (Character.isDigit(name.charAt(0))) {
                addIfMember(Integer.parseInt(name), sessions, ended, members);
            }
        }
        return members;
    }

    private static void addIfMember(int pid, Set<Integer> sessions, Set<Integer> ended, List<Member> members) {
        if (ended.contains(pid)) {
            return;
        }
        int session = Libc.GETSID.attempt(pid);
        String stat =
                sessions.contains(session) ? read("/proc/" + pid + "/stat").toLatin1() : "";
        if (stat.isEmpty()) {
            return;
        }
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", STAT_FIELDS_USED + 1);
        boolean onlyAwaitsItsParent = (fields[0].equals("Z") && fields[17].equals("1")) || fields[0].equals("X");
        if (!onlyAwaitsItsParent) {
            long ticks = 0;
            for (int i = 11; i <= 14; i++) {
                ticks += Long.parseLong(fields[i]);
            }
            int group = Integer.parseInt(fields[2]);
            members.add(new Member(
                    pid,
                    session,
                    group,
                    fields[0].equals("T"),
                    ticks * 1000 / TICKS_PER_SECOND,
                    Long.parseLong(fields[21]) * (int) Libc.GETPAGESIZE.call() / 1024,
                    (Long.parseLong(fields[12]) + Long.parseLong(fields[14])) * 1000 / TICKS_PER_SECOND));
        }
    }

    /** Returns the content of a file that the kernel makes up, or nothing if it is gone. */
    public static Bytes read(String file) {
        try (InputStream in = new FileInputStream(file)) {
            // readAllBytes would first ask for a size that these files do not have, in six system calls.
            byte[] content = new byte[USUAL_FILE_BYTES];
            int length = 0;
            for (int count; (count = in.read(content, length, content.length - length)) >= 0; ) {
                length += count;
                if (length == content.length) {
                    content = Arrays.copyOf(content, 2 * length);
                }
            }
            return Bytes.wrap(content).slice(0, length);
        } catch (IOException e) {
            return Bytes.EMPTY;
        }
    }

    /** Returns the first word after the label that starts a line of the file. */
    public static Optional<String> labelled(String file, String label) {
        return wordAfter(read(file).toLatin1(), label);
    }

    static Optional<String> wordAfter(String text, String label) {
        return restOfLine(text, label).map(rest -> rest.substring(0, (rest + " ").indexOf(' ')));
    }

    static Optional<String> restOfLine(String text, String label) {
        int start = text.startsWith(label) ? 0 : text.indexOf("\n" + label) + 1;
        if (!text.startsWith(label, start)) {
            return Optional.empty();
        }
        int end = text.indexOf('\n', start);
        return Optional.of(text.substring(start + label.length(), end < 0 ? text.length() : end)
                .strip());
    }

    static long statusKb(String process, String label) {
        return Long.parseLong(labelled("/proc/" + process + "/status", label).orElse("0"));
    }
}
