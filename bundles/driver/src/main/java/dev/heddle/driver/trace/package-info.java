/** What the driver tells the {@link dev.heddle.api.trace.Tracer}. Nothing here is loaded unless the run is traced. */
@NullMarked
package dev.heddle.driver.trace;

import org.jspecify.annotations.NullMarked;
