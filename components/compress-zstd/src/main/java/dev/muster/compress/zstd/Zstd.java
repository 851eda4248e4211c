package dev.muster.compress.zstd;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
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

    /** Linux passes integers and pointers in the same registers, and a function ignores those that it does not take. */
    @SuppressWarnings("restricted")
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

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
        MemorySegment function = LIBRARY.find(symbol).orElseThrow(() -> new IOException(MISSING));
        long[] four = Arrays.copyOf(arguments, 4);
        try {
            return (long) CALL.invokeExact(function, four[0], four[1], four[2], four[3]);
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call " + symbol, e);
        }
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
            throw new IOException("zstd: " + readString(ERROR_NAME.call(result)));
        }
        return result;
    }

    @SuppressWarnings("restricted")
    private static String readString(long address) {
        return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE).getString(0);
    }
}
