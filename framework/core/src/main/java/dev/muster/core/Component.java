package dev.muster.core;

import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/** A stateless factory that is opened for a node. Each framework's interface extends this one. */
@ConsumerType
public interface Component {
    /** Its parameters, each named {@code FRAMEWORK_COMPONENT_PARAMETER}, with {@code _} for a dash. */
    default List<Parameter<?>> parameters() {
        return List.of();
    }

    /** Returns why the component cannot serve on this node, or nothing if it can. It must be quick. */
    default Optional<String> declines(Node node) {
        return Optional.empty();
    }

    /** For {@code muster doctor}: tries what the component will need on this node, and refuses if it is lacking. */
    default void examine(Node node) {}
}
