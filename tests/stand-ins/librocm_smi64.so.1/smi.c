/*
 * A stand-in for ROCm SMI, with fixed readings that tests/programs/nvml expects. It lists the simulated GPUs in the
 * reverse of HIP's order, and those on an even bus have no fan and no sensor at the edge.
 */
#include <unistd.h>

#include "rocm_smi.binding.h"

static bool started;

static uint32_t gpu_count(void) {
    stand_in_require(started, "rsmi_init comes first");
    int count = 0;
    ((int (*)(int *))stand_in_hip("hipGetDeviceCount"))(&count);
    return count;
}

static uint32_t bus_of(uint32_t index) {
    stand_in_require(index < gpu_count(), "a device's index must be below their number");
    return gpu_count() - index;
}

rsmi_status_t rsmi_init(uint64_t flags) {
    started = flags == 0;
    return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_num_monitor_devices(uint32_t *count) {
    *count = gpu_count();
    return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_dev_pci_id_get(uint32_t index, uint64_t *id) {
    *id = bus_of(index) << 8;
    return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_dev_memory_usage_get(uint32_t index, rsmi_memory_type_t type, uint64_t *used) {
    stand_in_require(type == RSMI_MEM_TYPE_VRAM, "only the GPU's own memory is simulated");
    size_t free_bytes, total;
    ((int (*)(int))stand_in_hip("hipSetDevice"))(bus_of(index) - 1);
    ((int (*)(size_t *, size_t *))stand_in_hip("hipMemGetInfo"))(&free_bytes, &total);
    *used = total - free_bytes;
    return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_dev_busy_percent_get(uint32_t index, uint32_t *percent) {
    *percent = 10 * bus_of(index);
    return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_dev_memory_busy_percent_get(uint32_t index, uint32_t *percent) {
    *percent = bus_of(index);
    return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_dev_temp_metric_get(uint32_t index, uint32_t sensor, rsmi_temperature_metric_t metric, int64_t *value) {
    stand_in_require(metric == RSMI_TEMP_CURRENT && sensor <= RSMI_TEMP_TYPE_JUNCTION, "no such temperature");
    if (sensor == RSMI_TEMP_TYPE_EDGE && bus_of(index) % 2 == 0) return RSMI_STATUS_NOT_SUPPORTED;
    *value = sensor == RSMI_TEMP_TYPE_EDGE ? 45000 : 60000;
    return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_dev_power_get(uint32_t index, uint64_t *microwatts, RSMI_POWER_TYPE *type) {
    *microwatts = bus_of(index) * 50000000ull;
    *type = 0;
    return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_dev_power_cap_get(uint32_t index, uint32_t sensor, uint64_t *microwatts) {
    *microwatts = bus_of(index) * 300000000ull;
    return sensor == 0 ? RSMI_STATUS_SUCCESS : RSMI_STATUS_NOT_SUPPORTED;
}

rsmi_status_t rsmi_dev_fan_speed_get(uint32_t index, uint32_t sensor, int64_t *speed) {
    *speed = 51;
    return sensor == 0 && bus_of(index) % 2 ? RSMI_STATUS_SUCCESS : RSMI_STATUS_NOT_SUPPORTED;
}

rsmi_status_t rsmi_dev_fan_speed_max_get(uint32_t index, uint32_t sensor, uint64_t *speed) {
    *speed = 255;
    return sensor == 0 && bus_of(index) % 2 ? RSMI_STATUS_SUCCESS : RSMI_STATUS_NOT_SUPPORTED;
}

rsmi_status_t rsmi_dev_gpu_clk_freq_get(uint32_t index, rsmi_clk_type_t clock, rsmi_frequencies_t *levels) {
    bus_of(index);
    stand_in_require(clock == RSMI_CLK_TYPE_SYS || clock == RSMI_CLK_TYPE_MEM, "no such clock");
    *levels = (rsmi_frequencies_t){false, 3, clock == RSMI_CLK_TYPE_SYS ? 1 : 0, {96000000, 500000000, 900000000}};
    return RSMI_STATUS_SUCCESS;
}

/* The caller uses the GPU on bus 1. Process 1 uses none. */
rsmi_status_t rsmi_compute_process_info_get(rsmi_process_info_t *processes, uint32_t *count) {
    if (*count < 2) return RSMI_STATUS_INSUFFICIENT_SIZE;
    processes[0] = (rsmi_process_info_t){.process_id = 1};
    processes[1] = (rsmi_process_info_t){.process_id = getpid()};
    *count = 2;
    return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_compute_process_gpus_get(uint32_t process, uint32_t *indices, uint32_t *count) {
    indices[0] = gpu_count() - 1;
    *count = process == (uint32_t)getpid();
    return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_compute_process_info_by_device_get(uint32_t process, uint32_t index, rsmi_process_info_t *info) {
    *info = (rsmi_process_info_t){.process_id = process};
    return rsmi_dev_memory_usage_get(index, RSMI_MEM_TYPE_VRAM, &info->vram_usage);
}
