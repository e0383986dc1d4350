package main

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestASampleOfMutationsGetsNoWrongClickAndNoFalsePass(t *testing.T) {
	b := bench{binary: filepath.Join(t.TempDir(), "fovea.exe")}
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", b.binary, "../fovea").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	// A figure, a label, a scroll and an order changed, on a table, on cards and on a canvas.
	trials := []trial{newTrial(30), newTrial(26), newTrial(4), newTrial(11)}
	if err := b.runTrials(t.Context(), trials); err != nil {
		t.Fatal(err)
	}
	for _, tried := range trials {
		if tried.wrongClick || tried.falsePass || tried.unaided != tried.mutation.pure {
			t.Errorf("%s on the %s: %+v", tried.mutation.name, tried.layout, tried)
		}
	}
}
