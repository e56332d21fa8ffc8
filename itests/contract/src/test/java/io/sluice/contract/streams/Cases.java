package io.sluice.contract.streams;

import io.sluice.contract.support.Loops;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** The types and forms that a test's body runs on. Name a method as {@code @MethodSource(Cases.OF + "types")}. */
final class Cases {
    static final String OF = "io.sluice.contract.streams.Cases#";

    private static final AtomicInteger SHIFT = new AtomicInteger();

    private Cases() {}

    static Stream<StreamType> types() {
        return Stream.of(StreamType.values()).filter(StreamType::isAvailable);
    }

    static Stream<StreamType> typesWithPeer() {
        return types().filter(StreamType::hasPeer);
    }

    static Stream<StreamType> duplexTypes() {
        return types().filter(StreamType::isDuplex);
    }

    static Stream<Form> forms() {
        return Stream.of(Form.values());
    }

    static Stream<Form> asyncForms() {
        return forms().filter(form -> form != Form.VIEW);
    }

    static Stream<Arguments> all() {
        return cross(types(), Cases::forms);
    }

    static Stream<Arguments> async() {
        return cross(types(), Cases::asyncForms);
    }

    static Stream<Arguments> withPeer() {
        return cross(typesWithPeer(), Cases::forms);
    }

    static Stream<Arguments> duplex() {
        return cross(duplexTypes(), Cases::forms);
    }

    static Stream<Arguments> duplexAsync() {
        return cross(duplexTypes(), Cases::asyncForms);
    }

    /**
     * Pairs each type with each form. A run that is scaled down, as on an emulator, takes just enough pairs to have every
     * type and every form, and different ones for each test.
     */
    static Stream<Arguments> cross(Stream<StreamType> someTypes, Supplier<Stream<Form>> someForms) {
        List<StreamType> types = someTypes.toList();
        List<Form> forms = someForms.get().toList();
        if (Loops.scaled(100) >= 100 || types.isEmpty()) {
            return types.stream().flatMap(type -> forms.stream().map(form -> Arguments.of(type, form)));
        }
        int shift = SHIFT.getAndIncrement();
        return IntStream.range(0, Math.max(types.size(), forms.size()))
                .mapToObj(i -> Arguments.of(types.get(i % types.size()), forms.get((i + shift) % forms.size())));
    }
}
