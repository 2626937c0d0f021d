package dev.heddle.cpu.codegen;

import dev.heddle.api.Host;
import dev.heddle.api.ServiceActivator;
import dev.heddle.api.codegen.CodeGenerator;

public final class Activator extends ServiceActivator<CodeGenerator> {
    public Activator() {
        super(CodeGenerator.class, "cpu");
    }

    @Override
    protected CodeGenerator create(Host host) {
        return new CpuCodeGenerator(host);
    }
}
