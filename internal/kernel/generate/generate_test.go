package main

import (
	"maps"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	tree, err := readTree("../../..")
	if err != nil {
		t.Fatal(err)
	}
	files, err := tree.generate()
	if err != nil || !maps.Equal(files, tree.generated) {
		t.Errorf("run go generate ./... (%v)", err)
	}
}
