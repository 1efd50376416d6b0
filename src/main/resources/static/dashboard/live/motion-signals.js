// The signals of a DeviceMotionEvent, and their assignment to the columns of a table view.

/** Maps each quantity to its units, and each unit to its size in the unit of the event. */
export const UNITS_BY_QUANTITY = {
  acceleration: { "m/s²": 1, g: 9.80665 },
  rotation: { "deg/s": 1, "rad/s": 180 / Math.PI },
};

const AXES = ["x", "y", "z"];
const WITH_GRAVITY = "acceleration with gravity";
const WITHOUT_GRAVITY = "acceleration without gravity";
const ROTATION_RATE = "rotation rate";

/** Maps a signal's name, such as "x rotation rate", to its quantity and its location in the event. */
export const SIGNALS = new Map(
  [
    [WITH_GRAVITY, "acceleration", "accelerationIncludingGravity", AXES],
    [WITHOUT_GRAVITY, "acceleration", "acceleration", AXES],
    [ROTATION_RATE, "rotation", "rotationRate", ["alpha", "beta", "gamma"]],
  ].flatMap(([sensor, quantity, property, keys]) =>
    keys.map((key, index) => [`${AXES[index]} ${sensor}`, { quantity, property, key }]),
  ),
);

/** The first match applies. Null marks a sensor that browsers do not provide. */
const SENSOR_PATTERNS = [
  [/gyr|\brot|\bang|omega|\b(deg|rad|dps|rps)\b|°|\b[gw][xyz]\b/, ROTATION_RATE],
  [/\bmag|\bm[xyz]\b|quat|orient|joint|\bpos|^gravity/, null],
  [/\b(lin|linear|user|body) ?acc/, WITHOUT_GRAVITY],
  [/acc|\ba[xyz]\b|\bg$|\bm s\b/, WITH_GRAVITY],
];

/** Converts a name such as "userAccel_X(g)" to "user accel x g". */
const splitWords = (name) =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z°]+/g, " ")
    .trim();

const findSensor = (words) => SENSOR_PATTERNS.find(([pattern]) => pattern.test(words));

/**
 * Guesses the signal of each column from its name, or else from the view's name and the column's index. Returns ""
 * for a column without a plausible signal.
 */
export function guessSignals(viewName, columnNames) {
  const hasWholeSensors = [3, 6].includes(columnNames.length);
  return columnNames.map((columnName, index) => {
    const words = splitWords(columnName);
    const namedAxis = words
      .match(/\b(?:[agw]|acc[a-z]*|gyro?)?([xyz])\b|\b([xyz])(?:acc|gyr)/)
      ?.slice(1)
      .find(Boolean);
    const axis = namedAxis ?? (hasWholeSensors ? AXES[index % 3] : undefined);
    // A view of six columns usually has an accelerometer and then a gyroscope, whatever its name.
    const viewMatch = columnNames.length <= 3 ? findSensor(splitWords(viewName)) : undefined;
    const defaultSensor = hasWholeSensors ? [WITH_GRAVITY, ROTATION_RATE][Math.floor(index / 3)] : null;
    const [, sensor = defaultSensor] = findSensor(words) ?? viewMatch ?? [];
    return sensor && axis ? `${axis} ${sensor}` : "";
  });
}

/** Guesses each quantity's unit from the column names. The default is the unit of the event. */
export function guessUnits(columnNames) {
  const hasColumn = (pattern) => columnNames.some((name) => pattern.test(splitWords(name)));
  return {
    acceleration: hasColumn(/. g$/) ? "g" : "m/s²",
    rotation: hasColumn(/\b(rad|rps)\b/) ? "rad/s" : "deg/s",
  };
}

/** Returns the value of `column` in `event`, in one of `units`, or null if the device lacks the sensor. */
export function readColumn(event, { signal, isNegated }, units) {
  const { quantity, property, key } = SIGNALS.get(signal);
  const value = event[property]?.[key];
  return Number.isFinite(value) ? ((isNegated ? -1 : 1) * value) / UNITS_BY_QUANTITY[quantity][units[quantity]] : null;
}
