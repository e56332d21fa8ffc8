package io.sluice.itests.compatibility;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;

/** The access flags that matter to a caller, as the words of a listing. */
enum Modifier {
    PUBLIC(Opcodes.ACC_PUBLIC),
    PROTECTED(Opcodes.ACC_PROTECTED),
    STATIC(Opcodes.ACC_STATIC),
    FINAL(Opcodes.ACC_FINAL),
    ABSTRACT(Opcodes.ACC_ABSTRACT),
    INTERFACE(Opcodes.ACC_INTERFACE),
    ANNOTATION(Opcodes.ACC_ANNOTATION),
    ENUM(Opcodes.ACC_ENUM),
    VARARGS(Opcodes.ACC_VARARGS);

    private final int flag;

    Modifier(int flag) {
        this.flag = flag;
    }

    /** Returns the word for each flag, with a space before it. */
    static String words(int access) {
        return Stream.of(values())
                .filter(modifier -> (access & modifier.flag) != 0)
                .map(modifier -> " " + modifier.word())
                .collect(joining());
    }

    static int access(List<String> words) {
        return Stream.of(values())
                .filter(modifier -> words.contains(modifier.word()))
                .mapToInt(modifier -> modifier.flag)
                .sum();
    }

    private String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
