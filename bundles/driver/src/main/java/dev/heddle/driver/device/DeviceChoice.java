package dev.heddle.driver.device;

import static dev.heddle.driver.call.Checks.require;

import dev.heddle.api.HeddleException;
import dev.heddle.api.Host;
import dev.heddle.api.Status;
import dev.heddle.api.backend.Device;
import dev.heddle.api.backend.DeviceBackend;
import dev.heddle.api.library.Machine;
import dev.heddle.driver.call.Driver;
import dev.heddle.driver.call.Result;
import dev.heddle.driver.swap.Swapper;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Chooses the backend, and of its devices those that {@code CUDA_VISIBLE_DEVICES} names. */
public final class DeviceChoice {

    private DeviceChoice() {}

    public static List<VisibleDevice> visibleDevices(Driver driver) {
        Host host = driver.host();
        int capability = capability(host);
        String name = DeviceBackend.preferredName(host);
        DeviceBackend backend = DeviceBackend.named(host, name);
        List<Device> devices = visible(host, backend);
        require(!devices.isEmpty(), Result.NO_DEVICE);
        Swapper swapper = driver.swapper();
        if (swapper != null) {
            alertOthers(host, name);
        }
        List<VisibleDevice> visible = new ArrayList<>();
        for (Device device : swapper == null ? devices : swapper.adopt(name, backend, devices)) {
            if (driver.sanitizes()) {
                device.checkAccesses(driver.memory());
            }
            visible.add(new VisibleDevice(driver, visible.size(), device, capability));
        }
        return List.copyOf(visible);
    }

    private static void alertOthers(Host host, String chosen) {
        for (String name : host.names(DeviceBackend.class)) {
            try {
                if (!name.equals(chosen)) {
                    host.service(DeviceBackend.class, name).standBy();
                }
            } catch (HeddleException unusable) {
                // A swap to it will say what is wrong.
            }
        }
    }

    /** The devices that a running program may be moved to. A choice among GPUs does not keep it from the CPU. */
    public static List<Device> usableAfterSwap(Host host, String name, DeviceBackend backend) {
        List<Device> visible = visible(host, backend);
        if (visible.isEmpty() && !name.equals(DeviceBackend.FALLBACK)) {
            throw new HeddleException(
                    Status.NO_DEVICE, "the " + name + " backend has no device that CUDA_VISIBLE_DEVICES allows");
        }
        return visible.isEmpty() ? backend.devices() : visible;
    }

    private static List<Device> visible(Host host, DeviceBackend backend) {
        // Not a setting, because an empty value means something here: no devices.
        String wanted = System.getenv("CUDA_VISIBLE_DEVICES");
        List<Device> devices = ordered(host, backend);
        return wanted == null ? devices : select(devices, wanted);
    }

    private static List<Device> ordered(Host host, DeviceBackend backend) {
        List<Device> devices = new ArrayList<>(backend.devices());
        if (host.setting("CUDA_DEVICE_ORDER").orElse("").equals("PCI_BUS_ID")) {
            devices.sort(Comparator.comparing(device -> VisibleDevice.busId(device.properties())));
        }
        return devices;
    }

    /** All devices of a backend, as NVML lists them. */
    public static Machine machine(Driver driver, String name) {
        Host host = driver.host();
        return new Machine(
                name,
                ordered(host, DeviceBackend.named(host, name)),
                capability(host),
                !driver.contexts().isEmpty());
    }

    /** As with NVIDIA's driver, the list ends at its first entry that names no device, and a repeat is an error. */
    private static List<Device> select(List<Device> devices, String list) {
        List<Device> selected = new ArrayList<>();
        for (String entry : list.split(",", -1)) {
            List<Device> named = named(devices, entry.strip());
            if (named.size() != 1) {
                break;
            }
            if (selected.contains(named.getFirst())) {
                throw new HeddleException(
                        Status.INVALID_DEVICE, "CUDA_VISIBLE_DEVICES=" + list + " names a device twice");
            }
            selected.add(named.getFirst());
        }
        return selected;
    }

    /** The devices that an index or the start of a UUID stands for. */
    private static List<Device> named(List<Device> devices, String entry) {
        List<Device> named = new ArrayList<>();
        for (int index = 0; index < devices.size(); index++) {
            String uuid = "GPU-" + devices.get(index).properties().uuid();
            if (entry.equals(Integer.toString(index)) || (entry.startsWith("GPU-") && uuid.startsWith(entry))) {
                named.add(devices.get(index));
            }
        }
        return named;
    }

    private static int capability(Host host) {
        Optional<String> chosen = host.setting("HEDDLE_COMPUTE_CAPABILITY");
        if (chosen.isEmpty()) {
            return Limits.CAPABILITY;
        }
        if (!chosen.get().matches("[1-9][0-9]?\\.[0-9]")) {
            throw new HeddleException(
                    Status.INVALID_VALUE, "HEDDLE_COMPUTE_CAPABILITY is " + chosen.get() + ", but must look like 8.6");
        }
        return Integer.parseInt(chosen.get().replace(".", ""));
    }
}
