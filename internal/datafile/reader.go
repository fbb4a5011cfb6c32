// Package datafile reads and writes LAMMPS data files.
package datafile

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/files"
	"github.com/lmp-go/lmp-go/internal/script"
)

// Reader goes through one file. It keeps the first failure, and reads nothing after it.
type Reader struct {
	name    string
	input   files.Lines
	line    int
	words   []string // of the present line; none at the end
	comment string
	err     error
	isLabel func() bool // in a section whose lines start with a type: whether the present one starts with its label
}

// NewReader skips the title.
func NewReader(name string, input io.Reader) *Reader {
	r := &Reader{name: name, input: files.NewLines(input), line: 1}
	r.input.Scan()
	r.check(r.input.Err())
	r.advance()
	return r
}

func (r *Reader) check(err error) {
	if err != nil && r.err == nil {
		r.err = fmt.Errorf("%s:%d: %w", r.name, r.line, err)
	}
}

func (r *Reader) fail(format string, args ...any) { r.check(fmt.Errorf(format, args...)) }

// advance moves to the next line that holds more than a comment.
func (r *Reader) advance() {
	for r.words = r.words[:0]; len(r.words) == 0 && r.err == nil; {
		if !r.input.Scan() {
			if r.input.Err() != nil {
				r.line++
			}
			r.check(r.input.Err())
			return
		}
		r.line++
		var text string
		text, r.comment, _ = strings.Cut(r.input.Text(), "#")
		for word := range strings.FieldsSeq(text) {
			r.words = append(r.words, word)
		}
	}
}

// atValues reports whether the present line is one of values, and not a section's title.
func (r *Reader) atValues() bool {
	return r.err == nil && len(r.words) > 0 && (!startsWithLetter(r.words[0]) || r.isLabel != nil && r.isLabel())
}

// atCaption is for the line under a title, which LAMMPS skips whatever it holds.
func (r *Reader) atCaption() bool {
	if len(r.words) == 0 || r.isLabel != nil && r.isLabel() {
		return false
	}
	_, notNumber := script.Float(r.words[0])
	return notNumber != nil
}

func startsWithLetter(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsLetter(first)
}

func (r *Reader) float(k int) float64 {
	v, err := script.Float(r.words[k])
	r.check(err)
	return v
}

func (r *Reader) vector(k int) geom.Vec3 {
	return geom.Vec3{r.float(k), r.float(k + 1), r.float(k + 2)}
}

func (r *Reader) integer(k int, what string, least, most int64) int64 {
	v, err := script.Int(r.words[k])
	if r.check(err); v < least || v > most {
		r.fail("%s %d is not within %d to %d", what, v, least, most)
		return least
	}
	return v
}

// section calls read for each of the lines that the header announced.
func (r *Reader) section(lines int64, read func()) {
	title := strings.Join(r.words, " ")
	titleLine := r.line
	r.advance()
	if lines > 0 && r.line == titleLine+1 && r.atCaption() {
		r.advance()
	}
	for done := int64(0); done < lines && r.err == nil; done++ {
		if !r.atValues() {
			r.fail("the %s section ends after %d lines, but the header calls for %d", title, done, lines)
			return
		}
		read()
		r.advance()
	}
	if r.atValues() {
		r.fail("the %s section has more than the %d lines that the header calls for", title, lines)
	}
}

// has checks the number of values on the line.
func (r *Reader) has(layout string, counts ...int) bool {
	for _, count := range counts {
		if len(r.words) == count {
			return true
		}
	}
	r.fail("expected %s, but the line has %d values", layout, len(r.words))
	return false
}

// finish reads on to the end, as the other ranks do.
func (r *Reader) finish() error {
	for r.input.Scan() {
	}
	return cmp.Or(r.err, r.input.Err())
}
