/**
 * Finds people and their landmarks in single frames with BlazePose (Bazarevsky et al., 2020), on TensorFlow Lite.
 * {@link dev.polyview.engine.pose.PersonDetector} proposes regions, and
 * {@link dev.polyview.engine.pose.LandmarkEstimator} finds the pose in one. Coordinates are pixels of the frame, whose
 * top left corner is (0, 0).
 */
package dev.polyview.engine.pose;
