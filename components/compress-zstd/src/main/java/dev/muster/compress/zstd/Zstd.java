package dev.muster.compress.zstd;

import dev.muster.posix.Native;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.Optional;

/** The functions of libzstd's streaming interface. The library is loaded at the first use of this class. */
enum Zstd {
    CREATE_PACKER("ZSTD_createCCtx"),
    SET_PARAMETER("ZSTD_CCtx_setParameter"),
    PACK("ZSTD_compressStream2"),
    FREE_PACKER("ZSTD_freeCCtx"),
    CREATE_UNPACKER("ZSTD_createDCtx"),
    UNPACK("ZSTD_decompressStream"),
    FREE_UNPACKER("ZSTD_freeDCtx"),
    IS_ERROR("ZSTD_isError"),
    ERROR_NAME("ZSTD_getErrorName");

    static final String MISSING = "libzstd.so.1, version 1.4 or newer, is not installed";

    private static final SymbolLookup LIBRARY = load();

    private final String symbol;

    Zstd(String symbol) {
        this.symbol = symbol;
    }

    @SuppressWarnings("restricted")
    private static SymbolLookup load() {
        try {
            return SymbolLookup.libraryLookup("libzstd.so.1", Arena.global());
        } catch (IllegalArgumentException e) {
            return _ -> Optional.empty();
        }
    }

    static boolean isInstalled() {
        return LIBRARY.find(PACK.symbol).isPresent();
    }

    long call(long... arguments) throws IOException {
        return Native.call(
                LIBRARY.find(symbol).orElseThrow(() -> new IOException(MISSING)).address(), arguments);
    }

    /** For a function that returns a new context. */
    long create() throws IOException {
        long context = call();
        if (context == 0) {
            throw new IOException("zstd is out of memory");
        }
        return context;
    }

    /** For a function that returns a size or an error code. */
    long checked(long... arguments) throws IOException {
        long result = call(arguments);
        if ((int) IS_ERROR.call(result) != 0) {
            throw new IOException("zstd: " + Native.readString(ERROR_NAME.call(result)));
        }
        return result;
    }
}
