/** What NCCL's rules ask of a vendor's library. */
@NullMarked
package dev.heddle.api.library.nccl;

import org.jspecify.annotations.NullMarked;
