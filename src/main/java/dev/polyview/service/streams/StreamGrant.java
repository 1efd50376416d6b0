package dev.polyview.service.streams;

import dev.polyview.service.models.ModelVersion;

/** The token and the model version of a started stream, which must both remain valid. */
record StreamGrant(String token, ModelVersion model) {
    /** Omits the token, so that it cannot reach a log. */
    @Override
    public String toString() {
        return model.reference();
    }
}
