package dev.heddle.driver.swap;

record Range(long address, long bytes) {
    long end() {
        return address + bytes;
    }
}
