/**
 * Follows one person, the subject, through a video from a fixed or hand-held camera.
 * {@link dev.polyview.engine.tracking.PersonTracker} is the entry point. <i>Frame coordinates</i> are pixels at the
 * tracking resolution. <i>Scene coordinates</i> are those of the first frame of a scene, so they do not move with the camera.
 */
package dev.polyview.engine.tracking;
