/* NVML, before and after CUDA starts. With the argument "stand-in" it also expects the readings of ROCm SMI's stand-in. */
#define NVML_NO_UNVERSIONED_FUNC_DEFS
#include <nvml.h>
#include <sys/wait.h>

#include "../library/harness.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

/* Not every device has every sensor. */
#define READS(call) ({ nvmlReturn_t result = (call); result != NVML_ERROR_NOT_SUPPORTED && OK(result); })

static nvmlDevice_t device_at(unsigned index) {
    nvmlDevice_t device = NULL;
    OK(nvmlDeviceGetHandleByIndex_v2(index, &device));
    return device;
}

static void counts_its_users(void) {
    SCENE("initialisation");
    unsigned count;
    char text[NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE];
    EQUAL(nvmlDeviceGetCount_v2(&count), NVML_ERROR_UNINITIALIZED);
    EQUAL(nvmlSystemGetDriverVersion(text, sizeof text), NVML_ERROR_UNINITIALIZED);
    EQUAL(nvmlShutdown(), NVML_ERROR_UNINITIALIZED);
    OK(nvmlInit());
    OK(nvmlInitWithFlags(0));
    OK(nvmlShutdown());
    OK(nvmlDeviceGetCount(&count));
    OK(nvmlShutdown());
    EQUAL(nvmlDeviceGetCount_v2(&count), NVML_ERROR_UNINITIALIZED);
    OK(nvmlInit_v2());
    TRUE(!strcmp(nvmlErrorString(NVML_SUCCESS), "Success"));
    TRUE(!strcmp(nvmlErrorString(NVML_ERROR_NOT_SUPPORTED), "Not Supported"));
    TRUE(!strcmp(nvmlErrorString(12345), "Unknown Error"));
}

static void tells_versions(void) {
    SCENE("versions");
    char driver[80], library[80];
    int cuda = 0;
    OK(nvmlSystemGetDriverVersion(driver, sizeof driver));
    OK(nvmlSystemGetNVMLVersion(library, sizeof library));
    TRUE(atoi(driver) >= 525 && !strcmp(strchr(library, '.') + 1, driver));
    EQUAL(nvmlSystemGetDriverVersion(driver, 3), NVML_ERROR_INSUFFICIENT_SIZE);
    EQUAL(nvmlSystemGetDriverVersion(NULL, 80), NVML_ERROR_INVALID_ARGUMENT);
    OK(nvmlSystemGetCudaDriverVersion(&cuda));
    EQUAL(cuda / 1000, atoi(library));
    EQUAL(nvmlSystemGetCudaDriverVersion_v2(NULL), NVML_ERROR_INVALID_ARGUMENT);
}

static void finds_each_device(void) {
    unsigned count = 0, index;
    nvmlDevice_t found;
    OK(nvmlDeviceGetCount_v2(&count));
    TRUE(count > 0);
    for (unsigned i = 0; i < count; i++) {
        SCENE("finding device %u", i);
        nvmlDevice_t device = device_at(i);
        char uuid[NVML_DEVICE_UUID_V2_BUFFER_SIZE], formatted[32];
        nvmlPciInfo_t pci, old = {.busId = "untouched"};
        TRUE(nvmlDeviceGetHandleByIndex(i, &found) == 0 && found == device);
        TRUE(nvmlDeviceGetIndex(device, &index) == 0 && index == i);
        OK(nvmlDeviceGetMinorNumber(device, &index));
        OK(nvmlDeviceGetUUID(device, uuid, sizeof uuid));
        TRUE(nvmlDeviceGetHandleByUUID(uuid, &found) == 0 && found == device);
        OK(nvmlDeviceGetPciInfo_v3(device, &pci));
        snprintf(formatted, sizeof formatted, NVML_DEVICE_PCI_BUS_ID_FMT, NVML_DEVICE_PCI_BUS_ID_FMT_ARGS(&pci));
        TRUE(!strcmp(pci.busId, formatted));
        TRUE(nvmlDeviceGetHandleByPciBusId_v2(pci.busId, &found) == 0 && found == device);
        TRUE(nvmlDeviceGetHandleByPciBusId(pci.busIdLegacy, &found) == 0 && found == device);
        OK(nvmlDeviceGetPciInfo(device, &old));
        OK(nvmlDeviceGetPciInfo_v2(device, &old));
        TRUE(old.bus == pci.bus && !strcmp(old.busIdLegacy, pci.busIdLegacy) && !strcmp(old.busId, "untouched"));
    }
    SCENE("finding no device");
    EQUAL(nvmlDeviceGetHandleByIndex_v2(count, &found), NVML_ERROR_INVALID_ARGUMENT);
    EQUAL(nvmlDeviceGetHandleByUUID("GPU-00000000-1111-2222-3333-444444444444", &found), NVML_ERROR_NOT_FOUND);
    EQUAL(nvmlDeviceGetHandleByPciBusId_v2("00001234:FE:1F.0", &found), NVML_ERROR_NOT_FOUND);
}

static void refuses_bad_arguments(nvmlDevice_t device) {
    SCENE("bad arguments");
    char text[96];
    unsigned value;
    nvmlDevice_t found;
    EQUAL(nvmlDeviceGetCount_v2(NULL), NVML_ERROR_INVALID_ARGUMENT);
    EQUAL(nvmlDeviceGetHandleByIndex_v2(0, NULL), NVML_ERROR_INVALID_ARGUMENT);
    EQUAL(nvmlDeviceGetHandleByUUID(NULL, &found), NVML_ERROR_INVALID_ARGUMENT);
    EQUAL(nvmlDeviceGetName(NULL, text, sizeof text), NVML_ERROR_INVALID_ARGUMENT);
    EQUAL(nvmlDeviceGetName(device, NULL, sizeof text), NVML_ERROR_INVALID_ARGUMENT);
    EQUAL(nvmlDeviceGetName(device, text, 2), NVML_ERROR_INSUFFICIENT_SIZE);
    EQUAL(nvmlDeviceGetUUID(device, text, 40), NVML_ERROR_INSUFFICIENT_SIZE);
    EQUAL(nvmlDeviceGetMemoryInfo(device, NULL), NVML_ERROR_INVALID_ARGUMENT);
    EQUAL(nvmlDeviceGetMemoryInfo_v2(device, &(nvmlMemory_v2_t){.version = 1}), NVML_ERROR_FUNCTION_NOT_FOUND);
    EQUAL(nvmlDeviceGetTemperatureV(device, &(nvmlTemperature_t){.version = 1}), NVML_ERROR_ARGUMENT_VERSION_MISMATCH);
    EQUAL(nvmlDeviceGetUtilizationRates(device, NULL), NVML_ERROR_INVALID_ARGUMENT);
    EQUAL(nvmlDeviceGetTemperature(device, 7, &value), NVML_ERROR_INVALID_ARGUMENT);
    EQUAL(nvmlDeviceGetClockInfo(device, 9, &value), NVML_ERROR_NOT_SUPPORTED);
    EQUAL(nvmlDeviceGetComputeRunningProcesses_v3(device, NULL, NULL), NVML_ERROR_INVALID_ARGUMENT);
}

static void reads_sensors(nvmlDevice_t device) {
    SCENE("sensors");
    unsigned value, limit, other;
    nvmlMemory_t memory;
    nvmlMemory_v2_t versioned = {.version = nvmlMemory_v2};
    nvmlUtilization_t busy;
    nvmlTemperature_t temperature = {.version = nvmlTemperature_v1, .sensorType = NVML_TEMPERATURE_GPU};
    nvmlComputeMode_t mode;
    OK(nvmlDeviceGetMemoryInfo(device, &memory));
    OK(nvmlDeviceGetMemoryInfo_v2(device, &versioned));
    TRUE(memory.free > 0 && memory.total == memory.free + memory.used && versioned.total == memory.total);
    EQUAL(versioned.reserved + versioned.free + versioned.used, versioned.total);
    if (READS(nvmlDeviceGetUtilizationRates(device, &busy))) TRUE(busy.gpu <= 100 && busy.memory <= 100);
    if (READS(nvmlDeviceGetTemperature(device, NVML_TEMPERATURE_GPU, &value))) {
        OK(nvmlDeviceGetTemperatureV(device, &temperature));
        TRUE(value < 120 && abs(temperature.temperature - (int)value) < 40);
    }
    if (READS(nvmlDeviceGetPowerUsage(device, &value)) && READS(nvmlDeviceGetPowerManagementLimit(device, &limit))) {
        OK(nvmlDeviceGetEnforcedPowerLimit(device, &other));
        TRUE(value > 1000 && value < 2 * limit && other <= limit);
    }
    if (READS(nvmlDeviceGetFanSpeed(device, &value))) TRUE(value <= 100);
    if (READS(nvmlDeviceGetClockInfo(device, NVML_CLOCK_SM, &value))) TRUE(value > 50 && value < 10000);
    TRUE(nvmlDeviceGetComputeMode(device, &mode) == 0 && mode == NVML_COMPUTEMODE_DEFAULT);
    nvmlEnableState_t link;
    nvmlIntNvLinkDeviceType_t remote;
    if (READS(nvmlDeviceGetNvLinkState(device, 0, &link))) READS(nvmlDeviceGetNvLinkRemoteDeviceType(device, 0, &remote));
    TRUE(nvmlDeviceIsMigDeviceHandle(device, &value) == 0 && !value);
    if (READS(nvmlDeviceGetMigMode(device, &value, &other))) EQUAL(value, NVML_DEVICE_MIG_DISABLE);
}

static void reads_the_stand_in(void) {
    for (unsigned bus = 1; bus <= 2; bus++) {
        SCENE("the stand-in's GPU on bus %u", bus);
        nvmlDevice_t device = device_at(bus - 1);
        nvmlUtilization_t busy;
        unsigned value;
        TRUE(nvmlDeviceGetUtilizationRates(device, &busy) == 0 && busy.gpu == 10 * bus && busy.memory == bus);
        TRUE(nvmlDeviceGetTemperature(device, NVML_TEMPERATURE_GPU, &value) == 0 && value == (bus == 1 ? 45 : 60));
        TRUE(nvmlDeviceGetPowerUsage(device, &value) == 0 && value == bus * 50000);
        TRUE(nvmlDeviceGetPowerManagementLimit(device, &value) == 0 && value == bus * 300000);
        TRUE(nvmlDeviceGetClockInfo(device, NVML_CLOCK_GRAPHICS, &value) == 0 && value == 500);
        TRUE(nvmlDeviceGetClockInfo(device, NVML_CLOCK_MEM, &value) == 0 && value == 96);
        EQUAL(nvmlDeviceGetFanSpeed(device, &value), bus == 1 ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED);
        if (bus == 1) EQUAL(value, 20);
    }
}

static void leaves_cuda_to_a_forked_child(void) {
    SCENE("forking");
    pid_t child = fork();
    if (child == 0) {
        unsigned count = 0;
        _exit(nvmlInit_v2() ? 1 : nvmlDeviceGetCount_v2(&count) || count == 0 ? 2 : cuInit(0) ? 3 : 0);
    }
    int status = -1;
    EQUAL(wait(&status), child);
    EQUAL(status, 0);
    EQUAL(wait(&status), -1);
}

static int attribute(CUdevice_attribute which) {
    int value = -1;
    OK(cuDeviceGetAttribute(&value, which, 0));
    return value;
}

static nvmlDevice_t agrees_with_the_driver(void) {
    SCENE("agreeing with the driver");
    char bus_id[32], name[96], from_driver[96], uuid[96], *at = uuid + sprintf(uuid, "GPU");
    nvmlDevice_t device = NULL;
    CUuuid bytes;
    int major, minor;
    unsigned value;
    OK(cuDeviceGetPCIBusId(bus_id, sizeof bus_id, 0));
    OK(nvmlDeviceGetHandleByPciBusId_v2(bus_id, &device));
    OK(nvmlDeviceGetName(device, name, sizeof name));
    OK(cuDeviceGetName(from_driver, sizeof from_driver, 0));
    TRUE(!strcmp(name, from_driver));
    OK(cuDeviceGetUuid(&bytes, 0));
    for (int i = 0; i < 16; i++) at += sprintf(at, i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-%02x" : "%02x", (uint8_t)bytes.bytes[i]);
    OK(nvmlDeviceGetUUID(device, name, sizeof name));
    TRUE(!strcmp(name, uuid));
    OK(nvmlDeviceGetCudaComputeCapability(device, &major, &minor));
    EQUAL(major, attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR));
    EQUAL(minor, attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
    OK(nvmlDeviceGetMemoryBusWidth(device, &value));
    EQUAL(value, attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH));
    OK(nvmlDeviceGetMaxClockInfo(device, NVML_CLOCK_MEM, &value));
    EQUAL(value, attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) / 1000);
    OK(cuDriverGetVersion(&major));
    TRUE(nvmlSystemGetCudaDriverVersion_v2(&minor) == 0 && minor == major);

    nvmlDevice_t other;
    nvmlGpuP2PStatus_t peers;
    if (cuDeviceGetPCIBusId(bus_id, sizeof bus_id, 1) == CUDA_SUCCESS) {
        OK(nvmlDeviceGetHandleByPciBusId_v2(bus_id, &other));
        OK(nvmlDeviceGetP2PStatus(device, other, NVML_P2P_CAPS_INDEX_READ, &peers));
        OK(cuDeviceCanAccessPeer(&major, 0, 1));
        EQUAL(peers == NVML_P2P_STATUS_OK, major);
    }
    return device;
}

static void sees_this_program(nvmlDevice_t device) {
    SCENE("memory in use");
    const size_t bytes = 64 << 20;
    nvmlMemory_t memory;
    void *block = device_bytes(bytes);
    OK(nvmlDeviceGetMemoryInfo(device, &memory));
    TRUE(memory.used >= bytes);

    nvmlProcessInfo_t processes[64];
    nvmlProcessInfo_v1_t old[64];
    unsigned count = 0;
    EQUAL(nvmlDeviceGetComputeRunningProcesses_v3(device, &count, NULL), NVML_ERROR_INSUFFICIENT_SIZE);
    TRUE(count > 0);
    count = 64;
    OK(nvmlDeviceGetComputeRunningProcesses_v3(device, &count, processes));
    OK(nvmlDeviceGetComputeRunningProcesses_v2(device, &count, processes));
    OK(nvmlDeviceGetComputeRunningProcesses(device, &count, old));
    TRUE(processes[0].pid > 0 && processes[0].pid == old[0].pid && processes[0].usedGpuMemory >= bytes);
    EQUAL(processes[0].gpuInstanceId, 0xffffffff);
    release(block);
}

int main(int count, char **arguments) {
    counts_its_users();
    tells_versions();
    nvmlDevice_t early = device_at(0);
    for (int started = 0; started <= 1; started++) {
        if (started) {
            leaves_cuda_to_a_forked_child();
            start();
            sees_this_program(agrees_with_the_driver());
        }
        finds_each_device();
        refuses_bad_arguments(early);
        reads_sensors(early);
        if (count > 1 && !strcmp(arguments[1], "stand-in")) reads_the_stand_in();
    }
    OK(nvmlShutdown());
    return finish();
}
