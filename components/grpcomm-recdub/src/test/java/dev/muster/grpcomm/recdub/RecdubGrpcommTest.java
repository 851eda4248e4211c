package dev.muster.grpcomm.recdub;

import dev.muster.grpcomm.Grpcomm;
import dev.muster.testkit.GrpcommContract;

class RecdubGrpcommTest extends GrpcommContract {
    @Override
    protected Grpcomm component() {
        return new RecdubGrpcomm();
    }
}
