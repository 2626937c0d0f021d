package dev.heddle.api.library;

import dev.heddle.api.backend.Device;
import java.util.List;

/**
 * The devices of the backend that the process starts on, whatever {@code CUDA_VISIBLE_DEVICES} says, in the order in
 * which that variable counts them. Nobody may keep it.
 *
 * @param capability 86 for compute capability 8.6
 * @param inUse whether this process has a context
 */
public record Machine(String backend, List<Device> devices, int capability, boolean inUse) {}
