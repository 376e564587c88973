// Reads what packing.py and explorer_cells.py wrote.
"use strict";

function unpack({ bytes, base64 }) {
  const text = atob(base64);
  const raw = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) raw[at] = text.charCodeAt(at);
  return new { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array }[bytes](raw.buffer);
}

const unpackedValues = new Map();

// An axis's values for one variant, in the table's units. A missing one is NaN.
function valuesOf(axis, variant) {
  const codes = axis.codes[variant];
  if (!unpackedValues.has(codes)) {
    const step = 10 ** axis.exponent;
    const value = (code) => (code ? (axis.origin + code) * step : NaN);
    unpackedValues.set(codes, Float64Array.from(unpack(codes), value));
  }
  return unpackedValues.get(codes);
}

// A map across the date line is drawn in one piece, so its longitudes run on beyond 180.
const asLongitude = (east) => (east > 180 ? Number((east - 360).toFixed(10)) : east);

function spell(axis, drawn) {
  if (Number.isNaN(drawn)) return "missing";
  const value = axis.is_longitude ? asLongitude(drawn) : drawn;
  return axis.levels ? axis.levels[value] : String(Number(value.toPrecision(14)));
}

// A small cluster has a style but no number.
function readMark(result, mark, styles) {
  if (!mark) return { role: "noise" };
  const slot = (mark - 1) >> 1;
  const [cluster, style] = result.clusters[slot - styles.length] ?? [undefined, slot];
  return { role: mark % 2 ? "core" : "border", cluster, style: styles[style] };
}
