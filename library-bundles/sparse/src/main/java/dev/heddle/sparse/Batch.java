package dev.heddle.sparse;

/** Matrices of one shape. A batch of one goes with every member of another. */
record Batch<T>(T first, int count, Stepper<T> stepper) {
    @FunctionalInterface
    interface Stepper<T> {
        T member(T first, int index);
    }

    static <T> Batch<T> single(T matrix) {
        return new Batch<>(matrix, 1, (first, _) -> first);
    }

    T get(int index) {
        return count == 1 ? first : stepper.member(first, index);
    }

    Batch<T> withFirst(T other) {
        return new Batch<>(other, count, stepper);
    }

    boolean goesWith(Batch<?> result) {
        return count == 1 || count == result.count;
    }
}
