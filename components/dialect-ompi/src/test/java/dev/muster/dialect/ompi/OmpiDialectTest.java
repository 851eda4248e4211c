package dev.muster.dialect.ompi;

import dev.muster.dialect.Dialect;
import dev.muster.testkit.DialectContract;

/** The contract's tests are inherited. What lines mean is tested with the real options, in cli. */
class OmpiDialectTest extends DialectContract {
    @Override
    protected Dialect component() {
        return new OmpiDialect();
    }
}
