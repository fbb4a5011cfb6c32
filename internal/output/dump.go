package output

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lmp-go/lmp-go/internal/cformat"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/files"
	"github.com/lmp-go/lmp-go/internal/frame"
	"github.com/lmp-go/lmp-go/internal/quantity"
	"github.com/lmp-go/lmp-go/internal/region"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Dump is a dump command with its dump_modify settings.
type Dump struct {
	ID, Style, Path string
	Group           system.Group
	Interval        Interval
	Attributes      []string // of style custom
	Scene           *Scene   // of style image

	Append, First, NoHeader, Time, Units bool
	Images, Unscaled                     bool   // of style atom
	Unwrap                               bool   // of style dcd
	Skip                                 string // a variable that is not zero for a frame to leave out
	MaxFiles                             int    // zero for no limit
	Compression                          *int
	Pad                                  int
	Delay                                int64
	Elements                             []string
	Formats                              Formats
	SortBy                               string // an attribute, or empty
	Descending                           bool
	Region                               *region.Region
	Thresholds                           []Threshold

	scope                 *quantity.Scope
	file                  *File
	started               bool
	frames                int
	last, next            int64
	paths                 []string // that MaxFiles counts
	firstStep, firstCount int64    // of style dcd
}

// NewDump checks a dump's file name and attributes.
func NewDump(d Dump, scope *quantity.Scope) (*Dump, error) {
	if extension := filepath.Ext(d.Path); strings.Contains(d.Path, "%") || extension == ".bin" || extension == ".lammpsbin" {
		return nil, errors.New("binary dumps, and a % for one file a rank, are unsupported")
	}
	d.scope, d.file, d.last = scope, NewFile(scope.System), -1
	if d.Style == "dcd" && (strings.Contains(d.Path, "*") || files.IsCompressed(d.Path)) {
		return nil, errors.New("a dcd dump is one file, and is not compressed")
	}
	if d.Style == "xyz" || d.Style == "dcd" {
		d.SortBy = "id"
	}
	for _, word := range d.Attributes {
		if word != "element" && !strings.HasPrefix(word, "v_") { // a variable may be defined later
			if _, err := scope.PerAtom(word); err != nil {
				return nil, err
			}
		}
	}
	return &d, nil
}

// Columns names the dump's columns.
func (d *Dump) Columns() []string {
	switch d.Style {
	case "xyz":
		return []string{"element", "x", "y", "z"}
	case "dcd":
		if d.Unwrap {
			return []string{"xu", "yu", "zu"}
		}
		return []string{"x", "y", "z"}
	case "atom":
		words := []string{"id", "type", "xs", "ys", "zs"}
		if d.Unscaled {
			words = []string{"id", "type", "x", "y", "z"}
		}
		if d.Images {
			words = append(words, "ix", "iy", "iz")
		}
		return words
	}
	return d.Attributes
}

// needsTally reports whether a variable might ask for energy or pressure.
func (d *Dump) needsTally() bool {
	isVariable := func(word string) bool { return strings.HasPrefix(word, "v_") }
	return d.Scene != nil || d.Interval.Variable != "" || d.Skip != "" || slices.ContainsFunc(d.Attributes, isVariable) ||
		slices.ContainsFunc(d.Thresholds, func(t Threshold) bool { return isVariable(t.Attribute) })
}

func (d *Dump) column(k int, word string) (c Column, err error) {
	fallback := "%g"
	if word == "element" {
		word, fallback, c.Names = "type", "%s", d.Elements
		for t := len(c.Names); t < d.scope.System.Atoms.Types(); t++ {
			c.Names = append(c.Names, map[string]string{"xyz": strconv.Itoa(t + 1), "custom": "C"}[d.Style])
		}
	}
	if c.Values, err = d.scope.PerAtom(word); err != nil {
		return c, err
	}
	if c.Values.Int != nil && c.Names == nil {
		fallback = "%d"
	}
	c.Format, err = d.Formats.choose(k, cformat.Must(fallback))
	return c, err
}

func (d *Dump) rows() (rows []int32, err error) {
	s := d.scope.System
	rows = s.MemberRows(d.Group)
	if d.Region != nil {
		now, err := d.Region.Now()
		if err != nil {
			return nil, err
		}
		x, inside := s.Atoms.X.Read(), now.In(s.Box)
		rows = slices.DeleteFunc(rows, func(i int32) bool { return !inside(x[i]) })
	}
	for k := 0; k < len(d.Thresholds) && err == nil; k++ {
		rows, err = d.Thresholds[k].filter(d.scope, rows)
	}
	return rows, err
}

func (d *Dump) table() (t *Table, err error) {
	t = &Table{Atoms: d.scope.System.Atoms, Descending: d.Descending, Columns: make([]Column, len(d.Columns()))}
	for k, word := range d.Columns() {
		if t.Columns[k], err = d.column(k, word); err != nil {
			return nil, err
		}
	}
	if d.SortBy != "" {
		var key compute.Attribute
		if key, err = d.scope.PerAtom(strings.Replace(d.SortBy, "element", "type", 1)); err != nil {
			return nil, err
		}
		t.SortBy = &key
	}
	t.Rows, err = d.rows()
	return t, err
}

func (d *Dump) open() {
	mode := files.Truncate
	if d.Append {
		mode = files.Append
	}
	path := strings.Replace(d.Path, "*", fmt.Sprintf("%0*d", d.Pad, d.scope.Clock.Step), 1)
	d.file.compression = d.Compression
	if d.file.Open(path, mode); d.MaxFiles == 0 || slices.Contains(d.paths, path) {
		return
	}
	for d.paths = append(d.paths, path); len(d.paths) > d.MaxFiles; d.paths = d.paths[1:] {
		oldest := d.paths[0]
		d.file.later(func() error {
			_ = os.Remove(oldest) // the user may have moved it
			return nil
		})
	}
}

// Write queues a frame of the present step.
func (d *Dump) Write() error {
	if err := d.write(); err != nil {
		return fmt.Errorf("dump %s: %w", d.ID, err)
	}
	return d.scope.System.Atoms.Device().Err()
}

func (d *Dump) write() error {
	table, err := d.table()
	if err == nil {
		err = d.file.Err()
	}
	if err != nil {
		return err
	}
	if d.Skip != "" { // after the thresholds, since a skipped frame is still their last
		if skip, err := d.scope.Variables.Scalar(d.Skip); skip != 0 || err != nil {
			return err
		}
	}
	if d.Scene != nil {
		err = d.writeImage(table.Rows)
	} else {
		err = d.writeTable(table)
	}
	d.frames++
	d.last = d.scope.Clock.Step
	return err
}

func (d *Dump) writeTable(table *Table) (err error) {
	eachFrame := strings.Contains(d.Path, "*")
	if eachFrame {
		d.open()
	}
	if count := d.scope.System.Comm.Total(len(table.Rows)); d.Style == "dcd" {
		err = d.writeDCD(table, count)
	} else {
		if !d.NoHeader {
			d.file.Text(d.header(count))
		}
		d.file.Table(table)
	}
	if eachFrame {
		d.file.complete()
	} else {
		d.file.flush()
	}
	return err
}

// Start opens the dump's one file, if it has not yet, so that a bad path fails before any step.
func (d *Dump) Start() error {
	if !d.started && d.Scene == nil && !strings.Contains(d.Path, "*") {
		d.open()
	}
	d.started = true
	return d.file.Wait()
}

// Close waits for the frames that are still being written. It is not collective.
func (d *Dump) Close() error {
	d.ClearThresholds()
	return d.file.Close()
}

func (d *Dump) header(count int64) string {
	s := d.scope.System
	var text strings.Builder
	if d.Style == "xyz" {
		if fmt.Fprintf(&text, "%d\n Atoms. Timestep: %d", count, s.Clock.Step); d.Time {
			fmt.Fprintf(&text, " Time: %.6f", s.Clock.Time())
		}
		return text.String() + "\n"
	}
	if d.Units && d.frames == 0 {
		fmt.Fprintf(&text, "ITEM: UNITS\n%s\n", s.Units.Name)
	}
	if d.Time {
		fmt.Fprintf(&text, "ITEM: TIME\n%.16g\n", s.Clock.Time())
	}
	fmt.Fprintf(&text, "ITEM: TIMESTEP\n%d\nITEM: NUMBER OF ATOMS\n%d\nITEM: BOX BOUNDS", s.Clock.Step, count)
	if s.Box.Triclinic {
		text.WriteString(" xy xz yz")
	}
	for _, faces := range s.Box.Faces {
		fmt.Fprintf(&text, " %c%c", faces[0], faces[1])
	}
	lo, hi := frame.Of(s.Box).Bounds()
	for axis := range 3 {
		if fmt.Fprintf(&text, "\n%.16e %.16e", lo[axis], hi[axis]); s.Box.Triclinic {
			fmt.Fprintf(&text, " %.16e", s.Box.Tilt[axis])
		}
	}
	text.WriteString("\nITEM: ATOMS")
	for k, word := range d.Columns() {
		text.WriteString(" " + d.Formats.name(k, word))
	}
	return text.String() + "\n"
}
