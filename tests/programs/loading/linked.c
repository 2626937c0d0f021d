/* Says which cuFFT it was given, and whether anything else of that name, or any of Heddle, is in the process. */
#include <stdio.h>
#include <string.h>

int cufftGetVersion(int *version);

int main(void) {
    int version = 0;
    cufftGetVersion(&version);
    printf("version %d\n", version);
    FILE *maps = fopen("/proc/self/maps", "r");
    for (char line[4096]; fgets(line, sizeof line, maps);) {
        if (strstr(line, " r-xp ") && (strstr(line, "libcufft") || strstr(line, "libjvm"))) fputs(strchr(line, '/'), stdout);
    }
    return 0;
}
