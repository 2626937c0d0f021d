package dev.heddle.api.frontend;

import java.util.List;
import java.util.Optional;

/** A linked module. It holds no device state, so contexts can share it. */
public interface CodeModule {
    List<String> kernelNames();

    Optional<Kernel> kernel(String name);

    /** The variable of this name, which is one that a program asks for or that a {@link Binding} names. */
    Optional<ModuleVariable> variable(String name);

    /**
     * The size of the constant bank, one allocation that holds every variable in {@link
     * ModuleVariable.Storage#CONSTANT}.
     */
    long constantBankBytes();

    /** The variables in the constant bank. */
    List<ModuleVariable> constants();

    /** The module as {@link Frontend#link} would return it: NUL-terminated PTX, or a fatbin if it has several units. */
    byte[] image();
}
