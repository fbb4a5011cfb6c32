package report

import (
	"encoding/json"
	"errors"
	"os"
)

// TimingFile is the JSON of every run so far.
type TimingFile struct{ runs []byte }

// Add leaves a whole file. It writes only the new run, if the file is as it was left.
func (f *TimingFile) Add(path string, r *Run) error {
	const head, tail = "{\n  \"runs\": [", "\n  ],\n  \"version\": 1\n}\n"
	text, err := json.MarshalIndent(r, "    ", "  ")
	if err != nil {
		return err
	}
	kept := len(f.runs)
	if kept > 0 {
		f.runs = append(f.runs, ',')
	}
	f.runs = append(append(f.runs, "\n    "...), text...)
	if info, err := os.Stat(path); kept == 0 || err != nil || info.Size() != int64(len(head)+kept+len(tail)) {
		return os.WriteFile(path, []byte(head+string(f.runs)+tail), 0o666)
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteAt([]byte(string(f.runs[kept:])+tail), int64(len(head)+kept))
	return errors.Join(err, file.Close())
}
