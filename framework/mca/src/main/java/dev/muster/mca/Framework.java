package dev.muster.mca;

import dev.muster.core.Component;
import dev.muster.core.Parameter;
import java.util.ArrayList;
import java.util.List;

/**
 * A framework, with the parameters that belong to none of its components.
 *
 * @param type the interface that its components implement
 */
public record Framework<T extends Component>(String name, Class<T> type, List<Parameter<?>> baseParameters) {
    public static Parameter<Integer> verbosity(String framework) {
        return Parameter.integer(
                framework + "_base_verbose", 0, 0, 1000, "How much it logs: 1 names the component, 2 and 10 say more");
    }

    public Parameter<String> selection() {
        return Parameter.text(name, "", "The components to use, in order, or after ^ those to leave out");
    }

    public List<Parameter<?>> parameters() {
        List<Parameter<?>> all = new ArrayList<>(List.of(selection(), verbosity(name)));
        all.addAll(baseParameters);
        return all;
    }
}
