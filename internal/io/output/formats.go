package output

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/script/cformat"
)

// formats are the settings that thermo_modify and dump_modify share. Columns count from 0.
type formats struct {
	line         []cformat.Format
	ints, floats cformat.Format
	columns      map[int]cformat.Format
	names        map[int]string
}

func formatKeywords() script.Keywords {
	return script.Keywords{
		{"format line|int|float|COLUMN FORMAT", "none", "as in C's printf; 'format none' restores all"},
		{"colname COLUMN NAME", "default", "a column's header; 'colname default' restores all"},
	}
}

// readColumns reads a column's keyword, its number from either end, or a range.
func readColumns(a *script.Args, columns []string) (first, last int) {
	if k := slices.Index(columns, a.Peek()); k >= 0 {
		a.Word()
		return k, k
	}
	if n, err := strconv.Atoi(a.Peek()); err == nil && n < 0 {
		k := len(columns) + a.IntWithin(-len(columns), -1)
		return k, k
	}
	from, to := a.Wildcard(int64(len(columns)))
	return int(from) - 1, int(to) - 1
}

func (f *formats) readFormat(a *script.Args, columns []string) {
	switch {
	case a.Accept("none"):
		*f = formats{names: f.names}
	case a.Accept("line"):
		f.line = nil
		for _, word := range strings.Fields(a.Word()) {
			f.line = append(f.line, script.Must(cformat.Parse(word)))
		}
	case a.Accept("int"):
		f.ints = script.Must(cformat.Parse(a.Word()))
	case a.Accept("float"):
		f.floats = script.Must(cformat.ParseFloat(a.Word()))
	default:
		if f.columns == nil {
			f.columns = map[int]cformat.Format{}
		}
		first, last := readColumns(a, columns)
		format := script.Must(cformat.Parse(a.Word()))
		for k := first; k <= last; k++ {
			f.columns[k] = format
		}
	}
}

func (f *formats) readName(a *script.Args, columns []string) {
	if a.Accept("default") {
		f.names = nil
		return
	}
	if f.names == nil {
		f.names = map[int]string{}
	}
	k, _ := readColumns(a, columns)
	if a.Accept("default") {
		delete(f.names, k)
	} else {
		f.names[k] = a.Word()
	}
}

// choose returns the most specific format for column k, which must be of the fallback's kind.
func (f *formats) choose(k int, fallback cformat.Format) (cformat.Format, error) {
	var ofKind, ofLine cformat.Format
	if !fallback.IsText() {
		ofKind = either(fallback.IsInt(), f.ints, f.floats)
	}
	if k < len(f.line) {
		ofLine = f.line[k]
	}
	format := cmp.Or(f.columns[k], ofKind, ofLine, fallback)
	if format.IsInt() != fallback.IsInt() || format.IsText() != fallback.IsText() {
		return format, fmt.Errorf("the format of column %d does not suit its kind of value", k+1)
	}
	return format, nil
}

func (f *formats) name(k int, fallback string) string {
	if name, ok := f.names[k]; ok {
		return name
	}
	return fallback
}
