package dev.muster.dialect.intel;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dialect.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What the I_MPI_PIN variables mean together. Each of them stands for the whole, so they never contradict each other. */
final class IntelPinning {
    static final String PIN = "I_MPI_PIN";
    static final String DOMAIN = "I_MPI_PIN_DOMAIN";
    static final String ORDER = "I_MPI_PIN_ORDER";
    static final String CELL = "I_MPI_PIN_CELL";
    static final String LIST = "I_MPI_PIN_PROCESSOR_LIST";
    static final String EXCLUDED = "I_MPI_PIN_PROCESSOR_EXCLUDE_LIST";

    private static final String THREADS = "OMP_NUM_THREADS";
    private static final String SHARED = ":overload-allowed";
    private static final String USE_A_LIST = "Name each rank's CPUs with --bind-to user:LIST.";

    private final Request request;

    IntelPinning(Request request) {
        this.request = request;
    }

    /** Adds Muster's options, or refuses. */
    void translate() {
        if (isOff()) {
            request.add("--bind-to", "none");
            return;
        }
        String domain = value(DOMAIN);
        String list = value(LIST);
        String excluded = value(EXCLUDED);
        if (!domain.isEmpty() && isNumbers(list)) {
            if (!excluded.isEmpty()) {
                throw new Refusal(
                        EXCLUDED + " is given beside a domain and a list", "Leave those CPUs out of " + LIST + ".");
            }
            request.add("--cpu-set", "os:" + list);
        } else if (!excluded.isEmpty()) {
            request.add("--cpu-set", "^os:" + excluded);
        }
        request.add("--bind-to", (domain.isEmpty() && !list.isEmpty() ? processors(list) : domains(domain)) + SHARED);
    }

    private boolean isOff() {
        String pin = value(PIN);
        boolean off = pin.matches("0|no?|off|false|disabled?");
        if (!off && !pin.matches("|[0-9]+|y|yes|on|true|enabled?")) {
            throw new Refusal(PIN + " is neither on nor off", "Give 1 or 0.");
        }
        return off;
    }

    private String value(String variable) {
        requireOneForAll(variable);
        return request.variable(variable).orElse(Bytes.EMPTY).toString().strip().toLowerCase(Locale.ROOT);
    }

    private void requireOneForAll(String variable) {
        for (int program = 1; program < request.programCount(); program++) {
            if (!request.program(program)
                    .passed(variable)
                    .equals(request.program(0).passed(variable))) {
                throw new Refusal(variable + " differs between the programs, and a job has one binding", USE_A_LIST);
            }
        }
    }

    private static boolean isNumbers(String list) {
        return list.matches("-?[0-9][-0-9,]*");
    }

    private String domains(String domain) {
        if (domain.startsWith("[") && domain.endsWith("]")) {
            return "mask:" + domain.substring(1, domain.length() - 1);
        }
        String[] sizeAndLayout = domain.split(":", 2);
        String size = sizeAndLayout[0].equals("omp") ? threads() : sizeAndLayout[0];
        String layout = sizeAndLayout.length > 1 ? sizeAndLayout[1] : "";
        if (!layout.matches("|compact|platform")) {
            throw new Refusal("Muster lays out a domain only as compact or platform", USE_A_LIST);
        }
        // The real launcher also fills the sockets one by one for "omp:compact".
        String order = value(ORDER).isEmpty() ? layout.replace("platform", "compact") : value(ORDER);
        if (size.isEmpty() || size.equals("auto")) {
            return order(order).equals(":across=socket") ? "share:across=socket" : "share";
        }
        if (size.matches("[0-9]+")) {
            return (layout.equals("platform") ? "rr" : cell("hwthread")) + ":" + size + order(order);
        }
        return switch (size) {
            case "core", "numa" -> size + ":1" + order(order);
            case "cache1", "cache2", "cache3" -> "l" + size.substring("cache".length()) + "cache:1" + order(order);
            case "cache" -> "l3cache:1" + order(order);
            case "socket", "sock" -> "socket:1";
            case "node" -> "none";
            case "cell" -> cell("core") + ":1" + order(order);
            default ->
                throw new Refusal(
                        "Muster has no domain '" + size + "'",
                        "Give core, cache1, cache2, cache3, cache, socket, numa, node, omp, auto, a number or masks.");
        };
    }

    /** Without the variable, OpenMP starts a thread for each CPU that the rank has. */
    private String threads() {
        requireOneForAll(THREADS);
        String threads = request.passed(THREADS)
                .orElse(Bytes.EMPTY)
                .toString()
                .split(",", 2)[0]
                .strip();
        if (!threads.matches("[0-9]*")) {
            throw new Refusal(THREADS + " cannot be '" + threads + "'", "Give a number of threads.");
        }
        return threads;
    }

    private String cell(String otherwise) {
        return switch (value(CELL)) {
            case "" -> otherwise;
            case "unit" -> "hwthread";
            case "core" -> "core";
            default -> throw new Refusal(CELL + " cannot be '" + value(CELL) + "'", "Give unit or core.");
        };
    }

    private static String order(String order) {
        return switch (order) {
            case "", "bunch", "range" -> ":across=socket:in-order";
            case "compact" -> "";
            case "scatter" -> ":across=socket";
            case "spread" -> ":across=share";
            default ->
                throw new Refusal("'" + order + "' is no order", "Give bunch, compact, scatter, spread or range.");
        };
    }

    /** Each rank gets one processor. */
    private String processors(String list) {
        if (isNumbers(list)) {
            return "user:" + String.join(",", expanded(list));
        }
        String[] setAndMap = list.split("(^|:)map=", 2);
        String order = setAndMap.length > 1 ? order(setAndMap[1]) : "";
        return switch (setAndMap[0]) {
            case "all" -> "hwthread:1" + order;
            case "", "allcores" -> cell("core") + ":1" + order;
            case "allsocks", "allsockets" -> "socket:1";
            default ->
                throw new Refusal("Muster takes no grain, shift or offset, and no set '" + list + "'", USE_A_LIST);
        };
    }

    private static List<String> expanded(String list) {
        List<String> cpus = new ArrayList<>();
        for (String range : list.split(",", -1)) {
            String[] ends = range.split("-", -1);
            if (range.matches("[0-9]{1,4}-[0-9]{1,4}") && Integer.parseInt(ends[0]) <= Integer.parseInt(ends[1])) {
                for (int cpu = Integer.parseInt(ends[0]); cpu <= Integer.parseInt(ends[1]); cpu++) {
                    cpus.add(Integer.toString(cpu));
                }
            } else {
                cpus.add(range.equals("-1") ? "none" : range);
            }
        }
        return cpus;
    }
}
