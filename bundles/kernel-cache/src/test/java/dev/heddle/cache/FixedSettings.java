package dev.heddle.cache;

record FixedSettings(String buildId, long limitInForce) implements FileCache.Settings {
    static final FixedSettings USUAL = new FixedSettings("build", 4L << 30);
}
