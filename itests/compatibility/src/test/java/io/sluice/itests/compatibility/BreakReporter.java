package io.sluice.itests.compatibility;

import static java.util.stream.Collectors.joining;
import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PROTECTED;
import static javax.lang.model.element.Modifier.PUBLIC;
import static org.revapi.CompatibilityType.BINARY;
import static org.revapi.CompatibilityType.SOURCE;
import static org.revapi.DifferenceSeverity.BREAKING;
import static org.revapi.DifferenceSeverity.POTENTIALLY_BREAKING;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import org.osgi.annotation.versioning.ProviderType;
import org.revapi.Difference;
import org.revapi.Element;
import org.revapi.Report;
import org.revapi.base.BaseReporter;
import org.revapi.java.spi.JavaFieldElement;
import org.revapi.java.spi.JavaMethodElement;
import org.revapi.java.spi.JavaTypeElement;

/** Keeps those of Revapi's differences that can harm a program. It is public because Revapi creates it. */
@SuppressWarnings("try") // Revapi declares close() to throw Exception.
public final class BreakReporter extends BaseReporter {
    /** {@code type} is the binary name of the type that is, or that holds, the element. */
    record Break(String kind, String type, String element, String description) {}

    private final List<Break> breaks = new ArrayList<>();

    List<Break> breaks() {
        return breaks;
    }

    @Override
    public String getExtensionId() {
        return "sluice.breaks";
    }

    @Override
    public void report(Report report) {
        Element<?> element = report.getOldElement() != null ? report.getOldElement() : report.getNewElement();
        for (Difference difference : report.getDifferences()) {
            JavaTypeElement owner = owner(element);
            if (isBreak(difference, owner)) {
                String type = elements(owner)
                        .getBinaryName(owner.getDeclaringElement())
                        .toString();
                breaks.add(new Break(difference.code, type, name(element), difference.description));
            }
        }
    }

    private static boolean isBreak(Difference difference, JavaTypeElement owner) {
        return switch (difference.code) {
            case "java.class.nowFinal",
                    "java.method.abstractMethodAdded",
                    "java.method.addedToInterface",
                    "java.method.finalMethodAddedToNonFinalClass",
                    "java.method.nowAbstract",
                    "java.method.nowFinal" -> usersMayExtend(owner.getDeclaringElement());
            // The only annotation of a stub is ProviderType.
            case "java.annotation.added" -> usersMayExtend(owner.getDeclaringElement());
            case "java.class.noLongerInheritsFromClass" -> isVisible(difference.attachments.get("superClass"), owner);
            case "java.class.noLongerImplementsInterface" -> isVisible(difference.attachments.get("interface"), owner);
            // A compiled program keeps the old value.
            case "java.field.constantValueChanged" -> true;
            // Revapi warns of these, but they take nothing away.
            case "java.class.externalClassExposedInAPI",
                    "java.class.nonFinalClassInheritsFromNewClass",
                    "java.class.nonPublicPartOfAPI" -> false;
            default ->
                Stream.of(SOURCE, BINARY)
                        .map(difference.classification::get)
                        .anyMatch(severity -> severity == BREAKING || severity == POTENTIALLY_BREAKING);
        };
    }

    /** A stub has only public and protected constructors. */
    private static boolean usersMayExtend(TypeElement type) {
        return type.getAnnotation(ProviderType.class) == null
                && !type.getModifiers().contains(FINAL)
                && (type.getKind().isInterface()
                        || !ElementFilter.constructorsIn(type.getEnclosedElements())
                                .isEmpty());
    }

    private static boolean isVisible(String supertype, JavaTypeElement owner) {
        TypeElement type = elements(owner).getTypeElement(supertype.replaceFirst("<.*", ""));
        return type.getModifiers().contains(PUBLIC) || type.getModifiers().contains(PROTECTED);
    }

    private static Elements elements(JavaTypeElement type) {
        return type.getTypeEnvironment().getElementUtils();
    }

    private static JavaTypeElement owner(Element<?> element) {
        return element instanceof JavaTypeElement type ? type : owner(element.getParent());
    }

    private static String name(Element<?> element) {
        if (element instanceof JavaTypeElement type) {
            return type.getDeclaringElement().getQualifiedName().toString();
        } else if (element instanceof JavaFieldElement field) {
            return name(field.getParent()) + "#" + field.getDeclaringElement().getSimpleName();
        } else if (element instanceof JavaMethodElement method) {
            return name(method.getParent()) + "#" + method.getDeclaringElement().getSimpleName()
                    + method.getDeclaringElement().getParameters().stream()
                            .map(parameter -> parameter.asType().toString())
                            .collect(joining(",", "(", ")"));
        }
        return name(element.getParent());
    }
}
