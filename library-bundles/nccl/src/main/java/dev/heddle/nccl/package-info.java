/** NCCL's rules: arguments, groups and the lives of communicators. */
@NullMarked
package dev.heddle.nccl;

import org.jspecify.annotations.NullMarked;
