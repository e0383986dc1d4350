// The fields that a form repeats.

interface Series { kind: string; index: number; count: number }

interface Fovea {
  placeInSeries: (id: ID) => Series;
  fieldInSeries: (wanted: Series) => Part<{ box: Box; isReached: boolean }>[];
}
