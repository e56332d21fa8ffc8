package io.sluice.streams.serial;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the results, ! is an error. */
class MarkedInputTest {
    @ParameterizedTest
    @CsvSource({"0100ffff00, 0100ff00", "01ff000203, 01!03", "ff00ffffff, !ff", "ff0000ffffff0001, !ff!", "01ff, 01"})
    void marksAreTakenOutWhereverAReadEnds(String raw, String result) {
        for (int cut = 0; cut <= raw.length(); cut += 2) {
            assertThat(decode(raw.substring(0, cut), raw.substring(cut))).isEqualTo(result);
        }
    }

    @ParameterizedTest
    @CsvSource({"ff0001ff0002, 03, !03", "ff0001ff, 0002, !", "ff0001, ff0002, !!"})
    void damagedBytesThatComeTogetherAreOneError(String first, String second, String result) {
        assertThat(decode(first, second)).isEqualTo(result);
    }

    private static String decode(String... reads) {
        MarkedInput input = new MarkedInput();
        for (String read : reads) {
            input.add(ByteBuffer.wrap(HexFormat.of().parseHex(read)));
        }
        StringBuilder result = new StringBuilder();
        while (!input.isEmpty()) {
            ByteBuffer good = input.good();
            if (good == null) {
                input.skipError();
            }
            result.append(good == null ? "!" : HexFormat.of().toHexDigits(good.get()));
        }
        return result.toString();
    }
}
