package dev.muster.odls.spawn;

import dev.muster.odls.Odls;
import dev.muster.odls.WrappingOdls;
import dev.muster.testkit.OdlsContract;

/** The contract as the author of a wrapper runs it: on the testkit's machine, with spawn found on the class path. */
class WrappedOdlsTest extends OdlsContract {
    @Override
    protected Odls component() {
        return (WrappingOdls) spawn -> spawn;
    }
}
