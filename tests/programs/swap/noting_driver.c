/* Stands in for NVIDIA's driver: its first call copies the process's map to $NOTED_ADDRESSES, and it has no device. */
#include <stdio.h>
#include <stdlib.h>

enum { CUDA_ERROR_NO_DEVICE = 100 };

int note_addresses(void) {
    FILE *noted = fopen(getenv("NOTED_ADDRESSES"), "wx");
    if (noted) {
        FILE *map = fopen("/proc/self/maps", "r");
        for (int c; (c = getc(map)) != EOF;) putc(c, noted);
        fclose(map);
        fclose(noted);
    }
    return CUDA_ERROR_NO_DEVICE;
}
