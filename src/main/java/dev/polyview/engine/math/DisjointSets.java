package dev.polyview.engine.math;

import java.util.stream.IntStream;

/** Union-find over the integers from 0 to {@code size - 1}. A set is represented by its smallest element. */
public final class DisjointSets {
    private final int[] parents;

    public DisjointSets(int size) {
        parents = IntStream.range(0, size).toArray();
    }

    public int findRepresentative(int element) {
        int current = element;
        while (parents[current] != current) {
            parents[current] = parents[parents[current]];
            current = parents[current];
        }
        return current;
    }

    public boolean areConnected(int first, int second) {
        return findRepresentative(first) == findRepresentative(second);
    }

    public void connect(int first, int second) {
        int firstRoot = findRepresentative(first);
        int secondRoot = findRepresentative(second);
        parents[Math.max(firstRoot, secondRoot)] = Math.min(firstRoot, secondRoot);
    }
}
