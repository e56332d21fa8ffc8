package io.sluice.posix.handle;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.api.ReactorException;
import io.sluice.platform.PosixOpeners.InotifyRecord;
import io.sluice.posix.sys.Abi;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/** The decoder of {@code struct inotify_event}, which also sees whatever a descriptor of another kind gives. */
class InotifyRecordsTest {
    private static final int HEADER_BYTES = 16;

    @Provide
    Arbitrary<List<InotifyRecord>> records() {
        Arbitrary<Integer> numbers = Arbitraries.integers();
        Arbitrary<String> names = Arbitraries.strings().withCharRange('\1', '~').ofMaxLength(255);
        return Combinators.combine(numbers, numbers, numbers, names)
                .as(InotifyRecord::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(5);
    }

    @Property(tries = 200, seed = "1")
    void recordsSurviveWhateverTheirPadding(@ForAll("records") List<InotifyRecord> records) {
        if (isLinux()) {
            assertThat(decode(encode(records))).isEqualTo(records);
        }
    }

    @Property(tries = 200, seed = "2")
    void aRecordThatIsCutShortIsRefused(
            @ForAll("records") List<InotifyRecord> records, @ForAll @IntRange(min = 1, max = 15) int missing) {
        ByteBuffer bytes = encode(records);
        if (isLinux()) {
            assertThat(catchThrowable(() -> decode(bytes.limit(bytes.limit() - missing))))
                    .isInstanceOf(ReactorException.class);
        }
    }

    @Property(tries = 500, seed = "3")
    void anyBytesDecodeOrAreRefusedByName(@ForAll @Size(max = 64) byte[] bytes) {
        Throwable thrown = catchThrowable(() -> decode(ByteBuffer.wrap(bytes)));
        if (thrown != null) {
            assertThat(thrown).isInstanceOf(ReactorException.class).hasMessageContaining("inotify");
        }
    }

    private static boolean isLinux() {
        return Abi.current().system().equals("linux");
    }

    private static List<InotifyRecord> decode(ByteBuffer bytes) {
        return InotifyRecords.decode(bytes);
    }

    /** Pads each name as the kernel does: with at least one zero, to a multiple of the header's size. */
    private static ByteBuffer encode(List<InotifyRecord> records) {
        ByteBuffer bytes = ByteBuffer.allocate(2048).order(ByteOrder.nativeOrder());
        for (InotifyRecord record : records) {
            byte[] name = record.name().getBytes(US_ASCII);
            int length = name.length == 0 ? 0 : (name.length / HEADER_BYTES + 1) * HEADER_BYTES;
            bytes.putInt(record.watch())
                    .putInt(record.mask())
                    .putInt(record.cookie())
                    .putInt(length);
            bytes.put(name).put(new byte[length - name.length]);
        }
        return bytes.flip();
    }
}
