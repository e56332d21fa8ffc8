package io.sluice.posix.serial;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.sluice.platform.SerialLines.Busy;
import io.sluice.posix.sys.Abi;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The UUCP lock files of one port, by which programs such as ser2net and minicom keep out of each other's way. Those
 * name the file after the path that they were given, so there is one for each of the port's names.
 *
 * <p>Only a live owner stops an open. Any trouble with the files leaves the port to {@code flock}.
 */
public final class LockFiles {
    private static final Map<String, String> FOLDERS =
            Map.of("linux", "/var/lock", "freebsd", "/var/spool/lock", "macosx", "/var/spool/uucp");

    private final Path device;
    private final List<Path> files;

    LockFiles(Path device, List<Path> files) {
        this.device = device;
        this.files = files;
    }

    /** Finds the files for a port's name. There are none for a name that leads nowhere, which the open then reports. */
    public static LockFiles of(String name) {
        try {
            Path folder =
                    Path.of(Objects.requireNonNull(FOLDERS.get(Abi.current().system())));
            return in(folder, Path.of(name), new PosixSerialDevices());
        } catch (IOException | InvalidPathException e) {
            return new LockFiles(Path.of(""), List.of());
        }
    }

    static LockFiles in(Path folder, Path given, PosixSerialDevices devices) throws IOException {
        Path device = given.toRealPath();
        Stream<String> byName = Stream.of(
                        Stream.of(device, given.toAbsolutePath()),
                        devices.links("by-id", device),
                        devices.links("by-path", device))
                .flatMap(paths -> paths)
                .map(path ->
                        "LCK.." + path.toString().replaceFirst("^/dev/", "").replace('/', '_'));
        return new LockFiles(
                device,
                Stream.concat(byName, byNumber(device))
                        .distinct()
                        .map(folder::resolve)
                        .toList());
    }

    /** Throws if the port has an owner. It comes before the open, which would raise that owner's DTR and RTS. */
    public void check() throws Busy {
        for (Path file : files) {
            if (LockOwner.isAnotherProcess(file, device) || LockOwner.isThisProcess(file, device)) {
                throw busy(file);
            }
        }
    }

    /** Makes the files. The descriptor has the {@code flock}, so any that name this process are left over. */
    public void take(int fd) throws Busy {
        for (Path file : files) {
            if (create(file) || (deleteStale(file) && create(file))) {
                HeldLocks.add(fd, file);
            } else if (LockOwner.isAnotherProcess(file, device)) {
                release(fd);
                throw busy(file);
            }
        }
    }

    /** Removes a descriptor's files, if it has any. It comes before the unlock. */
    public static void release(int fd) {
        HeldLocks.remove(fd);
    }

    static boolean delete(Path file) {
        return file.toFile().delete();
    }

    private static Busy busy(Path file) {
        return new Busy(file + " names process " + LockOwner.read(file));
    }

    /** ser2net also goes by the device's numbers, which no alias changes. */
    private static Stream<String> byNumber(Path device) throws IOException {
        if (!Abi.current().system().equals("linux")) {
            return Stream.empty();
        }
        long number = (Long) Files.getAttribute(device, "unix:rdev");
        long major = (number >>> 8) & 0xFFF;
        long minor = (number & 0xFF) | ((number >>> 12) & 0xFFF00);
        return number == 0 ? Stream.empty() : Stream.of(String.format(Locale.ROOT, "LCK.%03d.%03d", major, minor));
    }

    /** A file that cannot be read may have a live owner. */
    private boolean deleteStale(Path file) {
        return Files.isReadable(file) && !LockOwner.isAnotherProcess(file, device) && delete(file);
    }

    private static boolean create(Path file) {
        byte[] owner = String.format(
                        Locale.ROOT, "%10d\n", ProcessHandle.current().pid())
                .getBytes(US_ASCII);
        try {
            Files.write(file, owner, StandardOpenOption.CREATE_NEW);
            // Other users' programs must be able to read it, whatever the umask.
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        } catch (IOException e) {
            // On a full disk an empty file is left, which other programs can neither read an owner from nor replace.
            if (file.toFile().length() == 0) {
                delete(file);
            }
            return LockOwner.read(file) == ProcessHandle.current().pid();
        }
    }
}
