/** Video, sensor traces and tracking previews of stored sequences, for the dashboard. */
package dev.polyview.service.playback;
