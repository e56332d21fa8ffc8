package io.sluice.win32.sys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.win32.WinError;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Compiles this bundle's constants, error codes, sizes, offsets, GUIDs and function signatures against mingw-w64's
 * headers, which zig carries. It is named so that it runs only when asked for, as {@code .ci/platforms/headers} does; the
 * property {@code sluice.zig} gives the compiler's path.
 */
class HeaderCheck {
    private static final String USER_HEADERS = """
            #define WIN32_NO_STATUS
            #include <stddef.h>
            #include <winsock2.h>
            #include <ws2tcpip.h>
            #include <mswsock.h>
            #include <windows.h>
            #include <winioctl.h>
            #include <setupapi.h>
            #undef WIN32_NO_STATUS
            #include <winternl.h>
            #include <ntstatus.h>
            """;

    private static final String DRIVER_HEADERS = """
            #define __INTRINSIC_DEFINED_InterlockedBitTestAndSet
            #define __INTRINSIC_DEFINED_InterlockedBitTestAndReset
            #include <ddk/wdm.h>
            """;

    private static final String TOOLS = """
            // Lets a pointer such as INVALID_HANDLE_VALUE count as a constant.
            #define FOLD(x) (__builtin_constant_p(x) ? (x) : (x))
            template <class T> constexpr int width = sizeof(T);
            template <> constexpr int width<void> = 0;
            template <int...> struct Widths {};
            template <class R, class... A> Widths<width<R>, width<A>...> widths(R (*)(A...));
            """;

    private static final Map<Class<?>, Integer> NARROW =
            Map.of(void.class, 0, byte.class, 1, short.class, 2, char.class, 2, int.class, 4);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"x86_64", "aarch64"})
    void everythingIsWhatTheHeadersSay(String processor) throws Exception {
        List<String> claims = constants();
        for (WinError error : WinError.values()) {
            claims.add(value(error.name(), error.code));
        }
        Stream.of(Extension.values()).map(HeaderCheck::guid).forEach(claims::add);
        List<Method> functions = mappedFunctions();
        assertThat(functions).extracting(Method::getName).contains("ReadFile", "NtQueryObject", "WSARecv");
        functions.stream().map(HeaderCheck::signature).forEach(claims::add);

        assertThat(complaints(processor, USER_HEADERS, claims)).isEmpty();
        System.out.println(claims.size() + " claims hold on " + processor);
    }

    /** These headers do not know ARM64. */
    @Test
    void theDriverKitsConstantsAreWhatItsHeadersSay() throws Exception {
        List<String> claims = new ArrayList<>();
        for (Field field : Win.class.getDeclaredFields()) {
            InC spelling = field.getAnnotation(InC.class);
            if (spelling != null && spelling.value().equals(InC.DRIVER_KIT)) {
                claims.add(value(field.getName(), field.getInt(null)));
            }
        }
        assertThat(claims).isNotEmpty();
        assertThat(complaints("x86_64", DRIVER_HEADERS, claims)).isEmpty();
    }

    @Test
    void aWrongValueAndAWrongSignatureFailUnderTheirNames() throws Exception {
        List<String> planted = List.of(
                value("sizeof(OVERLAPPED)", Layout.OVERLAPPED + 1),
                signature(HeaderCheck.class.getDeclaredMethod("CloseHandle", int.class)));
        assertThat(complaints("x86_64", USER_HEADERS, planted))
                .contains("wrong: sizeof(OVERLAPPED)", "wrong: CloseHandle");
    }

    /** A handle is wider than this. */
    static native int CloseHandle(int handle);

    private static List<String> constants() throws IllegalAccessException {
        List<String> claims = new ArrayList<>();
        for (Class<?> table : List.of(Win.class, Layout.class)) {
            for (Field field : table.getDeclaredFields()) {
                InC spelling = field.getAnnotation(InC.class);
                String expression = spelling == null ? field.getName() : spelling.value();
                if (!expression.equals(InC.DRIVER_KIT)) {
                    claims.add(value(expression, field.getInt(null)));
                }
            }
        }
        return claims;
    }

    private static List<Method> mappedFunctions() throws Exception {
        List<Method> methods = new ArrayList<>();
        Path bundle =
                Path.of(Win.class.getResource("Win.class").toURI()).getParent().getParent();
        try (Stream<Path> files = Files.walk(bundle)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String path = bundle.relativize(file).toString().replace(".class", "");
                String name = "io.sluice.win32." + path.replace(File.separatorChar, '.');
                Class<?> type = Class.forName(name, false, Win.class.getClassLoader());
                if (!type.isAnnotationPresent(InC.class)) {
                    methods.addAll(List.of(type.getDeclaredMethods()));
                }
            }
        }
        methods.removeIf(method -> !Modifier.isNative(method.getModifiers()));
        return methods;
    }

    private static String value(String expression, int value) {
        return claim("FOLD((int) (long long) (" + expression + ")) == " + value, expression);
    }

    private static String signature(Method function) {
        String widths = Stream.concat(Stream.of(function.getReturnType()), Stream.of(function.getParameterTypes()))
                .map(type -> NARROW.getOrDefault(type, Long.BYTES).toString())
                .collect(joining(", "));
        return claim(
                "__is_same(decltype(widths(&" + function.getName() + ")), Widths<" + widths + ">)", function.getName());
    }

    private static String guid(Extension extension) {
        ByteBuffer bytes =
                ByteBuffer.wrap(HexFormat.of().parseHex(extension.guid)).order(ByteOrder.LITTLE_ENDIAN);
        String same = "(int) (GUID @).Data1 == " + bytes.getInt() + " && (GUID @).Data2 == " + (int) bytes.getChar()
                + " && (GUID @).Data3 == " + (int) bytes.getChar();
        StringBuilder condition = new StringBuilder(same);
        for (int i = 0; bytes.hasRemaining(); i++) {
            condition.append(" && (GUID @).Data4[%d] == %d".formatted(i, Byte.toUnsignedInt(bytes.get())));
        }
        return claim(condition.toString().replace("@", extension.name()), extension.name());
    }

    private static String claim(String condition, String name) {
        return "static_assert(" + condition + ", \"wrong: " + name + "\");";
    }

    /** Returns what the compiler says if it fails, and nothing if it succeeds. */
    private String complaints(String processor, String headers, List<String> claims)
            throws IOException, InterruptedException {
        String zig = System.getProperty("sluice.zig");
        assertThat(zig).as("the property sluice.zig").isNotNull();
        Path source =
                Files.writeString(folder.resolve("check.cpp"), headers + TOOLS + String.join("\n", claims) + "\n");
        Process compiler = new ProcessBuilder(
                        zig, "cc", "-target", processor + "-windows-gnu", "-std=c++17", "-c", source.toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String messages = new String(compiler.getInputStream().readAllBytes(), UTF_8);
        int status = compiler.waitFor();
        return status == 0 ? "" : "status " + status + ":\n" + messages;
    }
}
