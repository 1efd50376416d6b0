/** Dense optical flow between two greyscale images, by the method of Lucas and Kanade. */
package dev.polyview.engine.flow;
