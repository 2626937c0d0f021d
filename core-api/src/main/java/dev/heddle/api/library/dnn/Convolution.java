package dev.heddle.api.library.dnn;

import dev.heddle.api.library.Layout;
import java.util.List;

/**
 * A cross-correlation in two or three dimensions, whose sizes agree. It compares by value.
 *
 * @param x images by batch, channel and position
 * @param w the filter by output channel, input channel within the group, and position
 * @param repeatable whether every run must give the same bits
 */
public record Convolution(Pass pass, Layout x, Layout w, Layout y, List<Axis> axes, boolean repeatable) {
    public Convolution {
        axes = List.copyOf(axes);
    }

    public long groups() {
        return x.size(1) / w.size(1);
    }

    public Convolution on(Layout newX, Layout newW, Layout newY) {
        return new Convolution(pass, newX, newW, newY, axes, repeatable);
    }
}
