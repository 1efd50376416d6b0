/**
 * Counts the repetitions of an action without labelled counts: it reduces the views to a trajectory that does not depend
 * on the tempo, learns one cycle from the trajectory itself, and tracks the phase of that cycle.
 */
package dev.polyview.engine.repetition;
