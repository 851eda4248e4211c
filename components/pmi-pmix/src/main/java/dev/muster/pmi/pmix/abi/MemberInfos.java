package dev.muster.pmi.pmix.abi;

import dev.muster.core.Bytes;
import dev.muster.posix.Native;
import java.util.ArrayList;
import java.util.List;

/**
 * What members bring to a group under {@code PMIX_GROUP_INFO}, on its way to other nodes. libpmix 6 leaves that to its host.
 * Earlier ones pack it among the endpoint data.
 */
public final class MemberInfos {
    private static final String KEY = "pmix.grp.info";
    private static final int INFO = 24;
    private static final int DATA_ARRAY = 39;
    private static final long TYPE_OFFSET = 520;
    private static final long DATA_OFFSET = 528;

    private MemberInfos() {}

    /** Packs those among the directives that say whose they are, as a client of libpmix 6 has them do. */
    public static List<Bytes> pack(Library library, long directives, long length) {
        List<Bytes> packed = new ArrayList<>();
        for (long i = 0; i < length; i++) {
            long info = directives + i * Directives.INFO_BYTES;
            if (namesItsMember(info)) {
                packed.add(PackedInfo.pack(library, info));
            }
        }
        return packed;
    }

    private static boolean namesItsMember(long info) {
        if (!Native.readString(info).toLatin1().equals(KEY)
                || Native.at(info + TYPE_OFFSET, 2).getShort() != DATA_ARRAY) {
            return false;
        }
        long array = Native.longAt(info + DATA_OFFSET);
        return array != 0
                && Native.at(array, 2).getShort() == INFO
                && Native.longAt(array + 8) > 0
                && Native.readString(Native.longAt(array + 16)).toLatin1().equals("pmix.procid");
    }
}
