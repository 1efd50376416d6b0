package dev.polyview.demo;

/**
 * A 3D point or direction. World coordinates are in metres: x points to the front camera's right, y points up, and z
 * points towards the front camera. Projected points are in pixels; see {@link PinholeCamera#project}.
 */
record Vector3(double x, double y, double z) {
    Vector3 plus(Vector3 other) {
        return new Vector3(x + other.x, y + other.y, z + other.z);
    }

    Vector3 minus(Vector3 other) {
        return plus(other.times(-1));
    }

    Vector3 times(double factor) {
        return new Vector3(x * factor, y * factor, z * factor);
    }

    double dot(Vector3 other) {
        return x * other.x + y * other.y + z * other.z;
    }

    double length() {
        return Math.sqrt(dot(this));
    }
}
