package dev.heddle.sparse.cpu;

import dev.heddle.api.library.WorkQueue;
import dev.heddle.api.library.sparse.Array;
import dev.heddle.api.library.sparse.Boost;
import dev.heddle.api.library.sparse.Dense;
import dev.heddle.api.library.sparse.Scalar;
import dev.heddle.api.library.sparse.Sparse;
import dev.heddle.api.library.sparse.SparseProvider;
import dev.heddle.api.library.sparse.Triangle;
import org.jspecify.annotations.Nullable;

final class KernelProvider implements SparseProvider {
    @Override
    public void load() {
        // Each kernel is compiled when it is first launched.
    }

    @Override
    public void multiply(WorkQueue queue, Scalar alpha, Sparse a, boolean transposed, Dense b, Scalar beta, Dense c) {
        if (transposed || a.coordinates()) {
            DenseProducts.scatter(queue, alpha, a, transposed, b, c);
        } else {
            DenseProducts.gather(queue, alpha, a, b, beta, c);
        }
    }

    @Override
    public void sample(WorkQueue queue, Scalar alpha, Dense a, Dense b, Sparse c) {
        DenseProducts.sample(queue, alpha, a, b, c);
    }

    @Override
    public void solve(WorkQueue queue, Triangle triangle, Dense x) {
        Elimination.solve(queue, triangle, x);
    }

    @Override
    public void factoriseLu(WorkQueue queue, Sparse a, @Nullable Boost boost, Array zeroPivot) {
        Elimination.lu(queue, a, boost, zeroPivot);
    }

    @Override
    public void factoriseCholesky(WorkQueue queue, Sparse a, Array zeroPivot) {
        Elimination.cholesky(queue, a, zeroPivot);
    }

    @Override
    public void countProduct(WorkQueue queue, Sparse a, Sparse b, Sparse c) {
        SparseProducts.count(queue, a, b, c);
    }

    @Override
    public void fillProduct(WorkQueue queue, Sparse a, Sparse b, Sparse c) {
        SparseProducts.fill(queue, a, b, c);
    }

    @Override
    public void sort(WorkQueue queue, Sparse entries) {
        RadixSort.sort(queue, entries);
    }
}
