package io.sluice.posix.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import io.sluice.internal.Arguments;
import io.sluice.platform.Processes.Launch;
import io.sluice.posix.handle.NativePaths;
import io.sluice.posix.sys.NativeAccess;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A child's arguments and environment as the kernel takes them. They are handled as "raw" strings, which hold one byte in
 * each character, so that an inherited variable passes unchanged whatever its encoding.
 */
final class SpawnText {
    /** The C locale, in which many services start, would turn all else into question marks. */
    private static final Charset ENCODING = NativePaths.ENCODING.equals(US_ASCII) ? UTF_8 : NativePaths.ENCODING;

    private static final Pointer ENVIRON = NativeAccess.variable("environ");

    private SpawnText() {}

    /** Encodes text, or throws {@code reactor.invalid} if that would change it. */
    static String raw(String text) {
        try {
            return ISO_8859_1
                    .decode(ENCODING.newEncoder().encode(CharBuffer.wrap(text)))
                    .toString();
        } catch (CharacterCodingException e) {
            throw Arguments.invalid("the command holds a character that " + ENCODING + " cannot encode");
        }
    }

    /** Returns a raw string as a C string. */
    static byte[] terminated(String raw) {
        return (raw + "\0").getBytes(ISO_8859_1);
    }

    /** Returns the C library's own array of this process's variables, which is null if it has been cleared. */
    static @Nullable Pointer environ() {
        return ENVIRON.getPointer(0);
    }

    /** Returns one of this process's variables, raw. */
    static Optional<String> variable(String name) {
        return Optional.ofNullable(Spawning.getenv(terminated(name)))
                .map(value -> value.getString(0, ISO_8859_1.name()));
    }

    private static List<String> inherited() {
        Pointer entries = environ();
        return entries == null ? List.of() : List.of(entries.getStringArray(0, ISO_8859_1.name()));
    }

    /** Returns the child's {@code NAME=VALUE} entries, raw. */
    static List<String> environment(Launch launch) {
        List<String> entries = new ArrayList<>(launch.inheritsEnvironment() ? inherited() : List.of());
        launch.changes().forEach((name, value) -> {
            String prefix = raw(name) + "=";
            entries.removeIf(entry -> entry.startsWith(prefix));
            value.ifPresent(text -> entries.add(prefix + raw(text)));
        });
        return entries;
    }

    /** Lays raw strings out as a null-terminated array of C strings, which the caller must close. */
    static Memory vector(List<String> raw) {
        byte[] text = terminated(String.join("\0", raw));
        long[] pointers = new long[raw.size() + 1];
        long start = (long) pointers.length * Long.BYTES;
        Memory memory = new Memory(start + text.length);
        long next = Pointer.nativeValue(memory) + start;
        for (int i = 0; i < raw.size(); i++) {
            pointers[i] = next;
            next += raw.get(i).length() + 1;
        }
        memory.write(0, pointers, 0, pointers.length);
        memory.write(start, text, 0, text.length);
        return memory;
    }
}
