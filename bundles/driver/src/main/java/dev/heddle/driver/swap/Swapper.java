package dev.heddle.driver.swap;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.DeviceBackend;
import dev.heddle.api.frontend.CodeModule;
import dev.heddle.api.swap.HotSwap;
import dev.heddle.driver.call.CudaException;
import dev.heddle.driver.call.Driver;
import dev.heddle.driver.context.Context;
import dev.heddle.driver.device.DeviceChoice;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The driver's side of a swappable run. Thread-safe. */
public final class Swapper implements HotSwap {
    /** How long {@code exit} waits for a change to end or give up. */
    private static final long EXIT_PATIENCE_SECONDS = 30;

    private final Driver driver;
    private final Host host;
    private final Gate gate = new Gate();
    private final ReentrantLock changing = new ReentrantLock(true);
    private final Set<ReloadableModule> modules = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Site site;
    private volatile boolean ending;

    public Swapper(Driver driver, Host host) {
        this.driver = driver;
        this.host = host;
    }

    public Gate gate() {
        return gate;
    }

    /** Takes over the devices that the program starts on, and returns those that the driver is to use instead. */
    public List<Device> adopt(String name, DeviceBackend backend, List<Device> devices) {
        Site first = new Site(new Placement(name, backend, List.copyOf(devices)), host.platform());
        site = first;
        return List.copyOf(first.devices());
    }

    /**
     * Returns a module that follows updates of the frontend, until it is {@linkplain #forget forgotten}.
     *
     * @param image the module's image if that lasts as long as the module, else null
     */
    public CodeModule track(CodeModule module, @Nullable MemorySegment image) {
        ReloadableModule reloadable = new ReloadableModule(module, image);
        modules.add(reloadable);
        return reloadable;
    }

    public void forget(CodeModule module) {
        modules.remove((ReloadableModule) module);
    }

    /** Refuses further changes and waits for one under way: exit handlers are about to take the GPU runtimes apart. */
    public void endChanges() {
        if (ending) {
            return;
        }
        ending = true;
        try {
            if (changing.tryLock(EXIT_PATIENCE_SECONDS, TimeUnit.SECONDS)) {
                changing.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public Optional<String> backend() {
        return Optional.ofNullable(site).map(here -> here.placement().name());
    }

    @Override
    public Report swap(String backend, Duration patience) {
        return inTurn(() -> {
            Site here = initialized();
            if (here.placement().name().equals(backend)) {
                return new Report(Duration.ZERO, 0);
            }
            Ledger ledger = newLedger();
            Report report = orRollBack(ledger, () -> {
                Move move = new Move(here, open(backend, here, ledger), ledger);
                move.prepare(this::requireRunning);
                return whilePaused(patience, () -> commit(ledger, move::carryOut));
            });
            ledger.freeLeftovers();
            return report;
        });
    }

    @Override
    public Report update(Change change, Duration patience) {
        return inTurn(() -> whilePaused(patience, () -> {
            change.apply();
            try {
                return adoptServices();
            } catch (HeddleException refusal) {
                change.revert();
                adoptRevertedServices();
                throw refusal;
            }
        }));
    }

    @Override
    public void shutDown(Duration patience) {
        changing.lock();
        try (Pause _ = Pause.begin(gate, this::hasStopped, () -> {}, patience)) {
            if (!gate.isShut()) {
                gate.shut(new HeddleException(Status.DEINITIALIZED, "Heddle has been shut down"));
                driver.contexts().forEach(Context::end);
                Optional.ofNullable(site).ifPresent(Site::close);
                modules.clear();
            }
        } finally {
            changing.unlock();
        }
    }

    private <T> T inTurn(Supplier<T> change) {
        changing.lock();
        try {
            requireRunning();
            return change.get();
        } finally {
            changing.unlock();
        }
    }

    private void requireRunning() {
        if (ending || gate.isShut()) {
            throw new HeddleException(Status.DEINITIALIZED, "the program is ending");
        }
    }

    private Site initialized() {
        gate.enter();
        try {
            driver.initialize();
        } catch (CudaException e) {
            throw new HeddleException(Status.NO_DEVICE, "the program has no device", e);
        } finally {
            gate.leave();
        }
        return Objects.requireNonNull(site);
    }

    private Placement open(String name, Site here, Ledger ledger) {
        DeviceBackend backend = DeviceBackend.named(host, name);
        ledger.freeOnFailure(backend::close);
        return Placement.of(
                name,
                backend,
                DeviceChoice.usableAfterSwap(host, name, backend),
                here.devices().size());
    }

    /** @param action returns how many bytes it has moved */
    private Report whilePaused(Duration patience, LongSupplier action) {
        try (Pause pause = Pause.begin(gate, this::isIdle, this::requireRunning, patience)) {
            driver.libraries().dropProviders();
            long moved = action.getAsLong();
            return new Report(pause.length(), moved);
        }
    }

    private boolean isIdle() {
        Site here = site;
        try {
            return here == null || here.isIdle();
        } catch (HeddleException e) {
            throw new HeddleException(e.status(), "one of the program's contexts has failed: " + e.getMessage(), e);
        }
    }

    private boolean hasStopped() {
        return driver.contexts().stream().allMatch(context -> context.streams().isQuiet());
    }

    /** Has the paused program use what the host now offers, and returns how many bytes that moved. */
    private long adoptServices() {
        Site here = site;
        if (here == null) {
            return 0;
        }
        Ledger ledger = newLedger();
        long moved = commit(ledger, () -> {
            for (ReloadableModule module : modules) {
                module.reload(driver.frontend(), ledger);
            }
            Placement present = here.placement();
            if (!DeviceBackend.named(host, present.name()).equals(present.backend())) {
                return new Move(here, open(present.name(), here, ledger), ledger).carryOut();
            }
            new KernelMove(here, present, ledger).carryOut();
            return 0;
        });
        // Within the pause: the old backend may share a GPU with the new, and freeing waits for all work there.
        ledger.freeLeftovers();
        return moved;
    }

    private void adoptRevertedServices() {
        try {
            adoptServices();
        } catch (HeddleException e) {
            // The program keeps the objects that it had, which still work.
        }
    }

    /** Runs the steps that need a paused program, and returns what they return. */
    private long commit(Ledger ledger, LongSupplier steps) {
        return orRollBack(ledger, () -> {
            long moved = steps.getAsLong();
            ledger.commit();
            return moved;
        });
    }

    /** Backends and bundles are other people's code, so the program is kept from failures of every kind. */
    private <T> T orRollBack(Ledger ledger, Supplier<T> steps) {
        try {
            return steps.get();
        } catch (RuntimeException | Error e) {
            if (!ledger.rollBack()) {
                HeddleException loss = new HeddleException(
                        Status.UNKNOWN, "a swap failed, and the backend did not take the program's memory back", e);
                gate.shut(loss);
                throw loss;
            }
            throw e instanceof HeddleException refusal ? refusal : new HeddleException(Status.UNKNOWN, e.toString(), e);
        }
    }

    private Ledger newLedger() {
        return new Ledger(failure -> host.report("while tidying up after a swap: "
                + (failure instanceof HeddleException ? failure.getMessage() : failure)));
    }
}
