package dev.muster.dialect.shared;

/** How much a source of settings counts, the weakest first. */
public enum Strength {
    DEFAULT,
    /** A configuration file of the dialect's launcher. */
    LAUNCHER_FILE,
    /** Muster's file of the site or the user, or the parameters of a DVM. */
    MUSTER_FILE,
    VARIABLE,
    /** One of Muster's own variables, or a file of {@code --tune}. */
    MUSTER_VARIABLE,
    /** A parameter or variable that is given on the command line. */
    PARAMETER,
    OPTION
}
