/** Fixes the sequences that a job uses when it is submitted, and loads their features when it runs. */
package dev.polyview.service.snapshots;
