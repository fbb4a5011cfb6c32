package output

import (
	"fmt"
	"strings"

	"github.com/lmp-go/lmp-go/internal/cformat"
)

// Formats are the format and colname settings that thermo_modify and dump_modify share.
type Formats struct {
	Line       []cformat.Format
	Int, Float cformat.Format
	Column     map[int]cformat.Format // from 0
	Names      map[int]string
}

// SetLine takes a format for each column.
func (f *Formats) SetLine(line string) error {
	f.Line = nil
	for _, word := range strings.Fields(line) {
		format, err := cformat.Parse(word)
		if err != nil {
			return err
		}
		f.Line = append(f.Line, format)
	}
	return nil
}

// choose returns the most specific format for column k, which must be of the fallback's kind.
func (f *Formats) choose(k int, fallback cformat.Format) (cformat.Format, error) {
	candidates := []cformat.Format{f.Column[k]}
	if fallback.IsInt() {
		candidates = append(candidates, f.Int)
	} else if fallback.IsFloat() {
		candidates = append(candidates, f.Float)
	}
	if k < len(f.Line) {
		candidates = append(candidates, f.Line[k])
	}
	for _, format := range candidates {
		if !format.IsSet() {
			continue
		}
		if format.IsInt() != fallback.IsInt() || format.IsText() != fallback.IsText() {
			return format, fmt.Errorf("the format of column %d does not suit its kind of value", k+1)
		}
		return format, nil
	}
	return fallback, nil
}

func (f *Formats) name(k int, fallback string) string {
	if name, ok := f.Names[k]; ok {
		return name
	}
	return fallback
}
