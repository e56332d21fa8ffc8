package io.sluice.posix.handle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.sluice.internal.Arguments;
import java.net.URLDecoder;
import java.nio.charset.Charset;
import java.nio.file.Path;

/** File names as the kernel has them, in the encoding that the JDK uses for its own paths. */
public final class NativePaths {
    public static final Charset ENCODING = Charset.forName(System.getProperty("sun.jnu.encoding"));

    private static final char UNDECODED = 0xFFFD;

    private NativePaths() {}

    /** Returns a path as a C string, or throws {@code reactor.invalid} if the kernel does not know its file system. */
    public static byte[] encode(Path path) {
        Arguments.nativePath(path, "the path");
        String text = path.toString();
        return text.indexOf(UNDECODED) < 0 ? (text + "\0").getBytes(ENCODING) : exactBytes(path);
    }

    /** Reads a name that ends at its first zero byte, or else with the array. */
    static String decode(byte[] padded) {
        return new String(padded, ENCODING).split("\0", 2)[0];
    }

    /** A listed name that the locale cannot spell keeps its bytes, but only its URI shows them. */
    private static byte[] exactBytes(Path path) {
        String escaped = path.toUri().getRawPath().replace("+", "%2B").replaceFirst("(?<=.)/$", "");
        return (URLDecoder.decode(escaped, ISO_8859_1) + "\0").getBytes(ISO_8859_1);
    }
}
