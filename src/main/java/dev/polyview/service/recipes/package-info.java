/** Resolves a request's preset and overrides into a complete recipe. */
package dev.polyview.service.recipes;
