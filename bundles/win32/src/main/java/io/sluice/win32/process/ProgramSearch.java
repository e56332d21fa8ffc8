package io.sluice.win32.process;

import io.sluice.internal.Arguments;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Finds the file that a program's name means. {@code CreateProcess} would look in the current directory first, and would
 * hand a batch file to {@code cmd.exe}, in which no quoting keeps an argument from being a command.
 */
final class ProgramSearch {
    private static final List<String> PROGRAMS = List.of(".exe", ".com");
    private static final List<String> SCRIPTS = List.of(".bat", ".cmd");

    private ProgramSearch() {}

    /** Returns an absolute path that ends in the extension of a program. */
    static String find(String program, @Nullable Path directory, String searchPath) throws IOException {
        boolean bare = program.chars().noneMatch(c -> "\\/:".indexOf(c) >= 0);
        List<File> places = bare ? along(searchPath, program) : List.of(resolve(program, directory));
        for (File place : places) {
            File file = withExtension(place, PROGRAMS);
            if (file != null) {
                return file.getPath();
            }
        }
        if (places.stream().anyMatch(place -> withExtension(place, SCRIPTS) != null)) {
            throw new FileSystemException(
                    program, null, "it is a batch file, which needs a shell; run cmd /c if you trust the arguments");
        }
        throw new NoSuchFileException(
                program, null, bare ? "no directory of PATH has it" : "there is no such .exe or .com file");
    }

    private static List<File> along(String searchPath, String program) {
        return Arrays.stream(searchPath.replace("\"", "").split(";", -1))
                .map(File::new)
                .filter(File::isAbsolute)
                .map(folder -> new File(folder, program))
                .toList();
    }

    private static File resolve(String program, @Nullable Path directory) {
        try {
            return (directory == null ? Path.of(program) : directory.resolve(program))
                    .toAbsolutePath()
                    .toFile();
        } catch (InvalidPathException e) {
            throw Arguments.invalid("the program's name is not a path: " + e.getMessage());
        }
    }

    private static @Nullable File withExtension(File place, List<String> extensions) {
        String name = place.getName().toLowerCase(Locale.ROOT);
        for (String extension : extensions) {
            File file = name.endsWith(extension) ? place : new File(place.getPath() + extension);
            if (file.isFile()) {
                return file;
            }
        }
        return null;
    }
}
