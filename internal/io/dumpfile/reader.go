// Package dumpfile reads text dumps back into a system. Every rank reads every line, so all refuse together.
package dumpfile

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/engine/frame"
	"github.com/lmp-go/lmp-go/internal/io/files"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
)

// Reader goes through the frames of one file.
type Reader struct {
	Step int64 // of the present frame

	name    string
	input   files.Lines
	line    int
	box     geom.Box
	columns []string
	unread  int64 // particles of the present frame
	counts  counts
}

// Frames yields a reader at each frame of the files in turn.
func Frames(s *lookup.Scope, paths ...string) iter.Seq[*Reader] {
	return func(yield func(*Reader) bool) {
		stops := func(path string) bool {
			file := script.Must(s.Disk.Open(s.Comm, path))
			defer file.Close()
			r := &Reader{name: path, input: files.NewLines(file)}
			for r.next() {
				if !yield(r) {
					return true
				}
			}
			return false
		}
		for _, path := range paths {
			if stops(path) {
				return
			}
		}
	}
}

// check refuses with the file and line.
func (r *Reader) check(err error) {
	if err != nil {
		script.Refuse("%s:%d: %w", r.name, r.line, err)
	}
}

func (r *Reader) fail(format string, args ...any) { r.check(fmt.Errorf(format, args...)) }

func (r *Reader) scan() bool {
	r.line++
	found := r.input.Scan()
	r.check(r.input.Err())
	return found
}

func (r *Reader) text() string {
	if !r.scan() {
		r.fail("the file ends in the middle of a frame")
	}
	return r.input.Text()
}

// words reads a line of at least so many.
func (r *Reader) words(least int) []string {
	words := strings.Fields(r.text())
	if len(words) < least {
		r.fail("expected %d values, but the line has %d", least, len(words))
	}
	return words
}

func (r *Reader) float(word string) float64 {
	v, err := script.Float(word)
	r.check(err)
	return v
}

func (r *Reader) count(word string) int64 {
	v, err := script.Int(word)
	r.check(err)
	if v < 0 {
		r.fail("%d must not be negative", v)
	}
	return v
}

// item returns the words that follow the name of an item.
func (r *Reader) item(name string) []string {
	rest, ok := strings.CutPrefix(r.text(), "ITEM: "+name)
	if !ok {
		r.fail("expected ITEM: %s", name)
	}
	return strings.Fields(rest)
}

// next moves on to the next frame and reads its header. It reports whether there is one.
func (r *Reader) next() bool {
	for ; r.unread > 0; r.unread-- {
		r.text()
	}
	for r.scan() {
		switch strings.TrimSpace(r.input.Text()) {
		case "":
		case "ITEM: UNITS", "ITEM: TIME":
			r.text()
		case "ITEM: TIMESTEP":
			r.header()
			return true
		default:
			r.fail("expected ITEM: TIMESTEP, as in a dump of style atom or custom")
		}
	}
	return false
}

func (r *Reader) header() {
	r.Step = r.count(r.words(1)[0])
	r.item("NUMBER OF ATOMS")
	r.unread = r.count(r.words(1)[0])
	bounds := r.item("BOX BOUNDS")
	if slices.Contains(bounds, "abc") {
		r.fail("general triclinic boxes are unsupported")
	}
	r.box = geom.Box{Triclinic: slices.Contains(bounds, "xy")}
	for axis := range 3 {
		words := r.words(2)
		r.box.Lo[axis], r.box.Hi[axis] = r.float(words[0]), r.float(words[1])
		if r.box.Triclinic {
			r.box.Tilt[axis] = r.float(cmp.Or(append(words[2:], "")...))
		}
	}
	below, above := frame.Of(geom.Box{Tilt: r.box.Tilt}).Bounds() // the header's bounds enclose the tilted box
	r.box.Lo, r.box.Hi = r.box.Lo.Sub(below), r.box.Hi.Sub(above)
	if l := r.box.Lengths(); min(l[0], l[1], l[2]) <= 0 {
		r.fail("the box must have a positive length along each axis")
	}
	r.columns = r.item("ATOMS")
}
