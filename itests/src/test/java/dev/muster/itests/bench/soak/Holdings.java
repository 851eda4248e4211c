package dev.muster.itests.bench.soak;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What an idle DVM holds, summed over its processes and folders. */
public record Holdings(long processes, long residentKb, long threads, long descriptors, long files, long fileBytes) {
    private static final double MEMORY_MARGIN = 1.1;

    /** The processes' descendants count too, since a zombie shows only there. */
    public static Holdings of(Stream<ProcessHandle> roots, List<Path> folders) {
        List<ProcessHandle> all = roots.flatMap(root -> Stream.concat(Stream.of(root), root.descendants()))
                .distinct()
                .toList();
        List<String> statuses = all.stream().map(Holdings::status).toList();
        List<File> files =
                folders.stream().flatMap(folder -> below(folder.toFile())).toList();
        return new Holdings(
                all.size(),
                sum(statuses, "VmRSS:"),
                sum(statuses, "Threads:"),
                all.stream()
                        .flatMap(process -> entries(new File("/proc/" + process.pid() + "/fd")))
                        .count(),
                files.size(),
                files.stream().filter(File::isFile).mapToLong(File::length).sum());
    }

    /** Names what there is more of than before. Memory has a tenth to spare, since a JVM's varies. */
    List<String> grownSince(Holdings first) {
        List<String> grown = new ArrayList<>();
        if (processes > first.processes) {
            grown.add("processes");
        }
        if (residentKb > first.residentKb * MEMORY_MARGIN) {
            grown.add("memory");
        }
        if (threads > first.threads) {
            grown.add("threads");
        }
        if (descriptors > first.descriptors) {
            grown.add("descriptors");
        }
        if (files > first.files || fileBytes > first.fileBytes) {
            grown.add("files");
        }
        return grown;
    }

    private static String status(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid(), "status"));
        } catch (IOException gone) {
            return "";
        }
    }

    private static long sum(List<String> statuses, String field) {
        return statuses.stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith(field))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    private static Stream<File> below(File folder) {
        return entries(folder).flatMap(entry -> Stream.concat(Stream.of(entry), below(entry)));
    }

    private static Stream<File> entries(File folder) {
        return Stream.ofNullable(folder.listFiles()).flatMap(Stream::of);
    }
}
