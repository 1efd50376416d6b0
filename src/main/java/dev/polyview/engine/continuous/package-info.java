/** Continuous recognition: timelines of long recordings, and the states and segments of live streams. */
package dev.polyview.engine.continuous;
