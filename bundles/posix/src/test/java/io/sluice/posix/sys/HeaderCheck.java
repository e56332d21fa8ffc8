package io.sluice.posix.sys;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Compiles each table against its system's own headers, which zig carries. It is named so that it runs only when asked
 * for, as {@code .ci/platforms/headers} does; the property {@code sluice.zig} gives the compiler's path.
 */
class HeaderCheck {
    @TempDir
    Path folder;

    private record Output(int status, String messages, String assembly) {}

    private record Toolchain(Abi abi, String target) {
        @Override
        public String toString() {
            return target;
        }
    }

    static List<Toolchain> toolchains() {
        List<Toolchain> all = new ArrayList<>();
        for (String processor : Abi.PROCESSORS) {
            for (String system : List.of("linux-gnu", "linux-musl", "macos", "freebsd")) {
                String table = system.replaceFirst("-.*", "").replace("macos", "macosx");
                all.add(new Toolchain(
                        Abi.find(table, processor).orElseThrow(), processor.replace('-', '_') + "-" + system));
            }
        }
        return all;
    }

    @ParameterizedTest
    @MethodSource("toolchains")
    void everyValueAndSymbolIsWhatTheHeadersSay(Toolchain toolchain) throws Exception {
        Abi abi = toolchain.abi();
        Set<String> functions = mappedFunctions(abi);
        assertThat(functions).contains("read", "fcntl", "fstat", "posix_spawn", "flock");
        StringBuilder source = new StringBuilder(assertions(abi.values()));
        functions.forEach(name -> source.append("void *use_%1$s = (void *) %1$s;\n".formatted(name)));

        Output output = compile(toolchain, source.toString());

        assertThat(output.status()).as("%s:%n%s", toolchain, output.messages()).isZero();
        String prefix = abi.system().equals("macosx") ? "_" : "";
        for (String function : functions) {
            assertThat(output.assembly().replaceFirst("(?s).*?use_" + function + ":\\s+\\.\\w+\\s+(\\S+).*", "$1"))
                    .as("the symbol of %s on %s", function, toolchain)
                    .isEqualTo(prefix + abi.symbol(function));
        }
    }

    @ParameterizedTest
    @MethodSource("toolchains")
    void aWrongValueFailsUnderItsName(Toolchain toolchain) throws Exception {
        Map<String, Long> planted = new LinkedHashMap<>(toolchain.abi().values());
        planted.merge("O_CLOEXEC", 1L, Long::sum);

        Output output = compile(toolchain, assertions(planted));

        assertThat(output.status()).isNotZero();
        assertThat(output.messages()).contains("O_CLOEXEC is wrong", "1 error generated");
    }

    /** {@link Variadic} passes such an argument as the ninth of a fixed-arity call. */
    @ParameterizedTest
    @ValueSource(strings = {"fcntl(1, 2, 12345L)", "fixed(1, 2, 0, 0, 0, 0, 0, 0, 12345L)"})
    void onAppleArm64AVariadicArgumentAndANinthOneShareTheFirstStackSlot(String call) throws Exception {
        Toolchain apple = new Toolchain(Abi.find("macosx", "aarch64").orElseThrow(), "aarch64-macos");

        Output output = compile(apple, """
                int fixed(int, int, long, long, long, long, long, long, long);
                int caller(void) { return %s; }
                """.formatted(call));

        assertThat(output.assembly()).containsPattern("(?s)mov\\s+[wx](\\d+), #12345\\b.*str\\s+x\\1, \\[sp]");
    }

    /** The compiler's message for a failed assertion shows the true value. */
    private static String assertions(Map<String, Long> values) {
        StringBuilder source = new StringBuilder();
        values.forEach((expression, value) -> source.append(
                "_Static_assert(BITS(%1$s) == BITS(%2$dLL), \"%1$s is wrong\");\n".formatted(expression, value)));
        return source.toString();
    }

    private Output compile(Toolchain toolchain, String body) throws IOException, InterruptedException {
        StringBuilder source = new StringBuilder("#define _GNU_SOURCE\n#define __APPLE_USE_RFC_3542\n");
        // Whether a 32-bit value with its top bit set is negative differs between C libraries.
        source.append(
                "#define BITS(v) ((long long) (v) == (int) (v) ? (long long) (unsigned) (v) : (long long) (v))\n");
        toolchain.abi().headers().forEach(header -> source.append("#include <" + header + ">\n"));
        Path input = Files.writeString(folder.resolve("table.c"), source + body);
        Path assembly = Files.writeString(folder.resolve("table.s"), "");
        Path messages = folder.resolve("messages");
        String zig = System.getProperty("sluice.zig", "zig");
        ProcessBuilder compiler = new ProcessBuilder(
                        zig,
                        "cc",
                        "-target",
                        toolchain.target(),
                        "-O1",
                        "-g0",
                        "-w",
                        "-S",
                        "-o",
                        assembly.toString(),
                        input.toString())
                .redirectErrorStream(true)
                .redirectOutput(messages.toFile());
        compiler.environment().put("ZIG_LOCAL_CACHE_DIR", folder.toString());
        int status = compiler.start().waitFor();
        return new Output(status, Files.readString(messages), status == 0 ? Files.readString(assembly) : "");
    }

    /** Returns the table's symbols, and the native methods of each class that is bound on its system. */
    private static Set<String> mappedFunctions(Abi abi) throws Exception {
        Set<String> functions = new TreeSet<>(abi.symbols().keySet());
        Path bundle =
                Path.of(Abi.class.getResource("Abi.class").toURI()).getParent().getParent();
        try (Stream<Path> files = Files.walk(bundle)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".class")).toList()) {
                String path = bundle.relativize(file).toString().replace(".class", "");
                String name = "io.sluice.posix." + path.replace(File.separatorChar, '.');
                Class<?> type = Class.forName(name, false, Abi.class.getClassLoader());
                for (Method method : type.getDeclaredMethods()) {
                    if (Modifier.isNative(method.getModifiers()) && isBoundOn(abi, type)) {
                        functions.add(method.getName());
                    }
                }
            }
        }
        return functions;
    }

    private static boolean isBoundOn(Abi abi, Class<?> mapping) {
        String foreign = abi.system().equals("linux") ? "Bsd" : "Linux";
        return mapping == Libc.Extended.class
                ? !abi.system().equals("macosx")
                : !mapping.getSimpleName().startsWith(foreign);
    }
}
