/**
 * Decodes video files, zip archives of numbered images and arrays of images with FFmpeg, and encodes MP4 files.
 * {@link dev.polyview.engine.io.video.VideoReader} is the entry point for all input formats. The package also contains
 * the geometry types for frame sizes and rectangles.
 */
package dev.polyview.engine.io.video;
