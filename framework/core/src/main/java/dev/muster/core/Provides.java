package dev.muster.core;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.osgi.annotation.bundle.Attribute;
import org.osgi.annotation.bundle.Capability;

/**
 * Declares a component: a public class, with a public constructor of no arguments, that implements its framework's
 * interface. bnd turns this into a capability in the manifest, from which Muster selects without loading the class,
 * and into an entry in {@code META-INF/services}, by which a Java rank finds it on its class path.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Capability(
        namespace = Provides.NAMESPACE,
        attribute = {"framework=${#framework}", "name=${#name}", "priority:Long=${#priority}", "class=${@class}"})
@Capability(namespace = "osgi.serviceloader", name = "dev.muster.core.Component", attribute = "register:=${@class}")
public @interface Provides {
    String NAMESPACE = "dev.muster.component";

    String framework();

    /** What users type after {@code --mca FRAMEWORK}: lower-case letters, digits and dashes. */
    String name();

    /** Where the user does not choose, the highest goes first. */
    int priority();

    /**
     * The environment variable without which the component cannot apply. Where it is unset, the class is not loaded. Of several
     * with {@code |} between them, any one will do.
     */
    @Attribute
    String variable() default "";
}
