/** Fuses the views of a frame into one vector by PCA, multi-view CCA, or kernel CCA with a Nyström approximation. */
package dev.polyview.engine.fusion;
