package dev.muster.itests.dialect;

/** The CPUs that a drawn line asks for a rank, by the launchers' manuals, on a host with one socket and L3 cache, and one thread and L2 cache to a core. */
record AskedCpus(Line line, int localRank, int localSize) {
    static final int COUNT = Runtime.getRuntime().availableProcessors();
    static final String ALL = "0-" + (COUNT - 1);

    String byOpenMpi() {
        return line.has("--cpu-set 1 ") ? "1" : inTurn(line.has("(?i):pe=2") ? 2 : 1);
    }

    String byHydraVariable() {
        String policy = line.variables.getOrDefault("HYDRA_BINDING", "none");
        return switch (policy) {
            case "core", "core:1", "l2cache", "hwthread", "rr" -> inTurn(1);
            case "core:2" -> inTurn(2);
            default -> policy.startsWith("user:") ? entry(policy.substring("user:".length())) : ALL;
        };
    }

    String byIntelVariables() {
        if (intel("I_MPI_PIN").matches("0|off|disable")) {
            return ALL;
        }
        String list = intel("I_MPI_PIN_PROCESSOR_LIST");
        if (!list.isEmpty()) {
            return list.startsWith("all") ? inTurn(1) : entry(list.replace("0-1", "0,1"));
        }
        String domain = intel("I_MPI_PIN_DOMAIN");
        return switch (domain) {
            case "socket", "numa", "node" -> ALL;
            case "core", "cache2", "1" -> inTurn(1);
            case "2" -> inTurn(2);
            case "omp" -> intel("OMP_NUM_THREADS").isEmpty() ? ALL : inTurn(Integer.parseInt(intel("OMP_NUM_THREADS")));
            case "[0x1,0x2]" -> entry("0,1");
            case "[0x2,0x1]" -> entry("1,0");
            default -> inTurn(Math.max(1, COUNT / localSize));
        };
    }

    /** The value of a variable, which -genv may give too. It is empty if the line has none. */
    private String intel(String name) {
        return line.find("\\b" + name + "[ =]['\"]([^'\"]*)").orElse("");
    }

    private String entry(String list) {
        String[] entries = list.split(",", -1);
        return entries[localRank % entries.length].replace('+', '-');
    }

    /** The ranks go round groups of this many cores. */
    private String inTurn(int cores) {
        int first = (localRank % Math.max(1, COUNT / cores)) * cores;
        return cores == 1 ? String.valueOf(first) : first + "-" + (first + cores - 1);
    }
}
