// Questions that travel together, to save round trips.

interface Fovea {
  askFocused: (name: 'focusedField') => { found: Located; result: Field };
  fieldToPress: (point: Point) => { field: Field; subject: ReturnType<Fovea['pressable']> };
}
