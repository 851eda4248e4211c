package dev.muster.grpcomm.hier;

import dev.muster.grpcomm.Grpcomm;
import dev.muster.testkit.GrpcommContract;

class HierGrpcommTest extends GrpcommContract {
    @Override
    protected Grpcomm component() {
        return new HierGrpcomm();
    }
}
