package dev.heddle.hip;

import dev.heddle.gpubackend.Call;
import java.util.Map;

/** Every HIP function that Heddle calls. HIP 6 and 7 export them all, with the same signatures. */
final class HipSymbols {
    /** The one function for which NVIDIA's backend has no use. */
    static final String ADVISE = "hipMemAdvise";

    static final Map<Call, String> TABLE = Map.ofEntries(
            Map.entry(Call.INITIALIZE, "hipInit"),
            Map.entry(Call.VERSION, "hipRuntimeGetVersion"),
            Map.entry(Call.ERROR_NAME, "hipGetErrorName"),
            Map.entry(Call.DEVICE_COUNT, "hipGetDeviceCount"),
            // The name without a suffix fills in HIP 5's structure.
            Map.entry(Call.DESCRIBE_DEVICE, "hipGetDevicePropertiesR0600"),
            Map.entry(Call.SELECT_DEVICE, "hipSetDevice"),
            Map.entry(Call.MEMORY_INFO, "hipMemGetInfo"),
            Map.entry(Call.CAN_REACH_PEER, "hipDeviceCanAccessPeer"),
            Map.entry(Call.REACH_PEER, "hipDeviceEnablePeerAccess"),
            Map.entry(Call.ALLOCATE, "hipMalloc"),
            Map.entry(Call.FREE, "hipFree"),
            Map.entry(Call.ALLOCATE_PINNED, "hipHostMalloc"),
            Map.entry(Call.FREE_PINNED, "hipHostFree"),
            Map.entry(Call.REGISTER, "hipHostRegister"),
            Map.entry(Call.REGISTERED_ADDRESS, "hipHostGetDevicePointer"),
            Map.entry(Call.UNREGISTER, "hipHostUnregister"),
            Map.entry(Call.COPY, "hipMemcpyAsync"),
            Map.entry(Call.COPY_ROWS, "hipMemcpy2DAsync"),
            Map.entry(Call.FILL_8, "hipMemsetD8Async"),
            Map.entry(Call.FILL_16, "hipMemsetD16Async"),
            Map.entry(Call.FILL_32, "hipMemsetD32Async"),
            Map.entry(Call.CREATE_STREAM, "hipStreamCreateWithPriority"),
            Map.entry(Call.DESTROY_STREAM, "hipStreamDestroy"),
            Map.entry(Call.QUERY_STREAM, "hipStreamQuery"),
            Map.entry(Call.SYNCHRONIZE_STREAM, "hipStreamSynchronize"),
            Map.entry(Call.AWAIT_EVENT, "hipStreamWaitEvent"),
            Map.entry(Call.AWAIT_VALUE_32, "hipStreamWaitValue32"),
            Map.entry(Call.AWAIT_VALUE_64, "hipStreamWaitValue64"),
            Map.entry(Call.ADD_CALLBACK, "hipStreamAddCallback"),
            Map.entry(Call.CREATE_EVENT, "hipEventCreateWithFlags"),
            Map.entry(Call.DESTROY_EVENT, "hipEventDestroy"),
            Map.entry(Call.QUERY_EVENT, "hipEventQuery"),
            Map.entry(Call.SYNCHRONIZE_EVENT, "hipEventSynchronize"),
            Map.entry(Call.RECORD_EVENT, "hipEventRecord"),
            Map.entry(Call.ELAPSED_TIME, "hipEventElapsedTime"),
            Map.entry(Call.LOAD_MODULE, "hipModuleLoadData"),
            Map.entry(Call.UNLOAD_MODULE, "hipModuleUnload"),
            Map.entry(Call.FIND_FUNCTION, "hipModuleGetFunction"),
            Map.entry(Call.FUNCTION_ATTRIBUTE, "hipFuncGetAttribute"),
            Map.entry(Call.OCCUPANCY, "hipModuleOccupancyMaxActiveBlocksPerMultiprocessor"),
            Map.entry(Call.LAUNCH, "hipModuleLaunchKernel"),
            Map.entry(Call.LAUNCH_COOPERATIVE, "hipModuleLaunchCooperativeKernel"),
            Map.entry(Call.GRANULARITY, "hipMemGetAllocationGranularity"),
            Map.entry(Call.RESERVE_ADDRESSES, "hipMemAddressReserve"),
            Map.entry(Call.RELEASE_ADDRESSES, "hipMemAddressFree"),
            Map.entry(Call.CREATE_MEMORY, "hipMemCreate"),
            Map.entry(Call.DESTROY_MEMORY, "hipMemRelease"),
            Map.entry(Call.MAP, "hipMemMap"),
            Map.entry(Call.UNMAP, "hipMemUnmap"),
            Map.entry(Call.SET_ACCESS, "hipMemSetAccess"));

    private HipSymbols() {}
}
