package dev.muster.dialect.shared;

import java.util.List;

/** The dialects that a run may use, the preferred first. Each is loaded only when it is returned. */
public interface Dialects {
    List<Vocabulary> all();

    /** Returns those that watch a variable of this name. */
    List<Vocabulary> watching(String variable);
}
