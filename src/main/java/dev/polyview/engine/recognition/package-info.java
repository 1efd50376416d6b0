/**
 * The engine's entry points, {@link dev.polyview.engine.recognition.ModelTrainer} and
 * {@link dev.polyview.engine.recognition.Recognizer}, with recipes, models, timelines and the model file.
 */
package dev.polyview.engine.recognition;
