package dev.muster.dialect;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.osgi.annotation.bundle.Attribute;
import org.osgi.annotation.bundle.Capability;

/**
 * Names the variables that count even when no dialect is chosen. bnd puts them into the manifest, so that a run which has none of
 * them does not load the dialect.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Capability(namespace = "dev.muster.watches", attribute = "class=${@class}")
public @interface Watches {
    /** What their names start with. A parameter that is not Muster's counts as the variable {@code OMPI_MCA_NAME}. */
    @Attribute
    String[] prefixes();

    /**
     * Settings of the form {@code NAME=VALUE} that change nothing, as a scheduler makes in every job. They do not load it.
     * The value {@code *} stands for any.
     */
    @Attribute
    String[] except() default {};
}
