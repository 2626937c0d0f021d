/** Changing the backend and the bundles under a running program. */
@NullMarked
package dev.heddle.api.swap;

import org.jspecify.annotations.NullMarked;
