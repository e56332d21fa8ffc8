package io.sluice.win32.sys;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** The C expression that a constant stands for, where that is not its name. The header check compiles it. */
@Retention(RetentionPolicy.RUNTIME)
@interface InC {
    /** Marks what no public header declares, so that only running it can check it. */
    String UNDECLARED = "";

    /** Marks a constant that has its own name in the driver kit, whose headers do not mix with the others. */
    String DRIVER_KIT = "wdm.h";

    String value();
}
