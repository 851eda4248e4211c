package dev.muster.dialect.torchrun;

import dev.muster.core.Refusal;
import dev.muster.dialect.Request;
import dev.muster.dialect.Rule;
import dev.muster.dialect.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** torchrun's options. Each may be written with hyphens or underscores, and most take their default from a {@code PET_} variable. */
enum TorchrunOption {
    NNODES("MIN[:MAX]"),
    NPROC_PER_NODE("N"),
    RDZV_BACKEND("NAME"),
    RDZV_ENDPOINT("HOST:PORT"),
    RDZV_ID("ID"),
    RDZV_CONF("SETTINGS"),
    STANDALONE(""),
    MAX_RESTARTS("K"),
    MONITOR_INTERVAL("SECONDS"),
    START_METHOD("METHOD"),
    EVENT_LOG_HANDLER("NAME"),
    ROLE("NAME"),
    MODULE("", "-m"),
    NO_PYTHON(""),
    RUN_PATH(""),
    LOG_DIR("FOLDER"),
    REDIRECTS("STREAMS", "-r"),
    TEE("STREAMS", "-t"),
    LOCAL_RANKS_FILTER("LIST"),
    DUPLICATE_STDOUT_FILTERS("LIST"),
    DUPLICATE_STDERR_FILTERS("LIST"),
    NODE_RANK("N"),
    MASTER_ADDR("HOST"),
    MASTER_PORT("PORT"),
    LOCAL_ADDR("HOST"),
    LOGS_SPECS("NAME"),
    NUMA_BINDING("MODE"),
    SIGNALS_TO_HANDLE("LIST"),
    VIRTUAL_LOCAL_RANK("");

    /** Empty for a switch. */
    private final String valueName;

    private final String shortSpelling;

    TorchrunOption(String valueName) {
        this(valueName, "");
    }

    TorchrunOption(String valueName, String shortSpelling) {
        this.valueName = valueName;
        this.shortSpelling = shortSpelling;
    }

    String spelling() {
        return "--" + name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private String variable() {
        return "PET_" + name();
    }

    /** Returns the rules of the option and of its variable, which {@code end} finishes alike. */
    List<Rule> rules(Function<Rule.Builder, Rule> end) {
        List<String> spellings = new ArrayList<>(List.of(spelling()));
        if (name().contains("_")) {
            spellings.add("--" + name().toLowerCase(Locale.ROOT));
        }
        if (!shortSpelling.isEmpty()) {
            spellings.add(shortSpelling);
        }
        Rule.Builder option = Rule.option(spellings.toArray(new String[0])).onlyInDialect();
        Rule.Builder variable = Rule.variable(variable()).onlyInDialect();
        Rule ofOption = end.apply(valueName.isEmpty() ? option : option.takes(valueName));
        return this == LOGS_SPECS || this == NUMA_BINDING
                ? List.of(ofOption)
                : List.of(ofOption, end.apply(valueName.isEmpty() ? variable.asSwitch() : variable.takes(valueName)));
    }

    /** Returns the rules of an option that {@code complete} honours. */
    List<Rule> honouredAs(String equivalent) {
        return rules(rule -> rule.honouredLater(equivalent));
    }

    List<Rule> accepted(String reason) {
        return rules(rule -> rule.accepted(reason));
    }

    /** Returns the use that counts: the last on the line, or else the variable. */
    Optional<Use> in(Request request) {
        List<Use> uses = new ArrayList<>(request.uses(variable()));
        uses.addAll(request.uses(spelling()));
        for (int i = 0; i < uses.size() - 1; i++) {
            request.onBehalfOf(uses.get(i)).explainNoEffect("A later " + spelling() + " takes its place.");
        }
        return uses.isEmpty() ? Optional.empty() : Optional.of(uses.getLast());
    }

    boolean isIn(Request request) {
        return in(request).isPresent();
    }

    String text(Request request, String otherwise) {
        Optional<Use> use = in(request);
        return use.isPresent() ? use.get().text() : otherwise;
    }

    /** Returns the request as the use that counts sees it, or as the dialect's defaults do. */
    Request source(Request request) {
        Optional<Use> use = in(request);
        return use.isPresent() ? request.onBehalfOf(use.get()) : request;
    }

    /** Returns the refusal of the value that counts. */
    Refusal badValue(Request request, String remedy) {
        Use use = in(request).orElseThrow();
        return new Refusal(use.name() + " cannot be '" + use.text() + "'", remedy);
    }
}
