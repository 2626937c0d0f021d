package dev.heddle.api.library.sparse;

import dev.heddle.api.library.WorkQueue;
import org.jspecify.annotations.Nullable;

/**
 * The sparse arithmetic that needs tuning for a backend. Called by cuSPARSE's rules, which do the rest with kernels of
 * their own. Thread-safe.
 *
 * <p>All values in a call have one type: {@code F32}, {@code F64} or either's complex. Sparse operands have at least one
 * entry, and dense ones are not empty. Except in {@link #multiply}, {@link #sample} and {@link #solve}, indices are
 * {@code I32}.
 */
public interface SparseProvider {
    /** Loads the library behind it, or fails with what the user should install. */
    void load();

    /**
     * {@code c = alpha * a * b + beta * c}, or the same with the transpose of {@code a}. A beta of zero hides what was
     * in {@code c}. It is {@link Scalar.Known#ONE} unless {@code a} is a CSR matrix that is not transposed.
     */
    void multiply(WorkQueue queue, Scalar alpha, Sparse a, boolean transposed, Dense b, Scalar beta, Dense c);

    /** Adds {@code alpha * a * b} to the entries that a CSR matrix has. */
    void sample(WorkQueue queue, Scalar alpha, Dense a, Dense b, Sparse c);

    /** Replaces the right-hand sides, a row-major matrix, by the solutions. */
    void solve(WorkQueue queue, Triangle triangle, Dense x);

    /**
     * Replaces a square CSR matrix, whose rows are sorted, by its ILU(0) factors.
     *
     * @param zeroPivot gets the first row whose pivot is zero or missing, counted from the matrix's base, or else -1
     */
    void factoriseLu(WorkQueue queue, Sparse a, @Nullable Boost boost, Array zeroPivot);

    /** Likewise, its lower triangle by its IC(0) factor. */
    void factoriseCholesky(WorkQueue queue, Sparse a, Array zeroPivot);

    /** Fills in the row offsets of {@code c}, the product of two CSR matrices. Its other arrays are not there yet. */
    void countProduct(WorkQueue queue, Sparse a, Sparse b, Sparse c);

    /** Fills in the rest of that product, with its rows sorted. */
    void fillProduct(WorkQueue queue, Sparse a, Sparse b, Sparse c);

    /** Sorts a COO matrix by row and then by column. Its values are {@code I32}, and equal places keep their order. */
    void sort(WorkQueue queue, Sparse entries);
}
