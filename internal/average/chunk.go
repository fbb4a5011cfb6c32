package average

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/analysis"
	"github.com/lmp-go/lmp-go/internal/cformat"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/expr"
	"github.com/lmp-go/lmp-go/internal/formula"
	"github.com/lmp-go/lmp-go/internal/quantity"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Chunk is fix ave/chunk.
type Chunk struct {
	Schedule
	History
	File
	Group                     system.Group
	Compute                   string // the ID of a chunk/atom
	Norm                      string // all, sample or none
	AtomFreedom, ChunkFreedom float64
	Velocities                analysis.Thermal
	Format                    cformat.Format

	chunks *analysis.Chunks
	layout *analysis.Layout
	sums   []float64 // for each chunk, the count and then each input
	rows   [][]float64
	primed bool
}

func (f *Chunk) findChunks() (err error) {
	f.chunks, err = quantity.Find[*analysis.Chunks](f.Scope, f.Compute, "chunks")
	return err
}

// Begin checks the inputs and opens the file.
func (f *Chunk) Begin(id, group string) error {
	err := f.findChunks()
	for k := 0; err == nil && k < len(f.Inputs); k++ {
		if word := f.Inputs[k]; !slices.Contains(strings.Fields("density/number density/mass temp mass vx vy vz fx fy fz"), word) {
			if err = f.Scope.CheckPerAtom(word); !quantity.IsReference(word) {
				err = fmt.Errorf("unsupported value or keyword %q", word)
			}
		}
	}
	if err != nil {
		return err
	}
	names := []string{"# Chunk"}
	if f.chunks.Compress {
		names = append(names, "OrigID")
	}
	names = slices.Concat(names, []string{"Coord1", "Coord2", "Coord3"}[:f.chunks.Coordinates()], []string{"Ncount"}, f.Inputs)
	return f.Open(f.Scope.System, fmt.Sprintf("# Chunk-averaged data for fix %s and group %s", id, group),
		"# Timestep Number-of-chunks Total-count", strings.Join(names, " "))
}

func (f *Chunk) term(word string) (expr.Value, error) {
	s := f.Scope.System
	switch word {
	case "density/number":
		return expr.Value{Number: 1}, nil
	case "density/mass":
		word = "mass"
	case "temp":
		v, err := f.Velocities.Find(s)
		if err != nil {
			return expr.Value{}, err
		}
		return compute.Formula(s, "mass*(a^2+b^2+c^2)", v[0], v[1], v[2]), nil
	}
	return f.Scope.Formula(word)
}

func (f *Chunk) measure() ([][]float64, error) {
	number, err := f.chunks.Formula(0)
	terms := append([]expr.Value{{Number: 1}}, make([]expr.Value, len(f.Inputs))...)
	for k := 0; err == nil && k < len(f.Inputs); k++ {
		terms[k+1], err = f.term(f.Inputs[k])
	}
	if err != nil {
		return nil, err
	}
	return f.Scope.Machine().SumsByBin(formula.Where(formula.InGroup(f.Scope.System, f.Group), number, 0), f.layout.Count, terms...)
}

// normalize turns a chunk's sums over some samples into values.
func (f *Chunk) normalize(chunk int, row []float64, samples float64) {
	units, count := f.Scope.System.Units, row[0]
	_, volume := f.layout.Describe(chunk)
	for k := 0; count > 0 && k < len(f.Inputs); k++ {
		switch value := &row[k+1]; {
		case f.Inputs[k] == "temp":
			if freedom := samples*f.ChunkFreedom + count*f.AtomFreedom; freedom > 0 {
				*value *= units.KineticToEnergy / (freedom * units.Boltzmann)
			} else {
				*value = 0
			}
		case f.Inputs[k] == "density/number":
			*value /= volume * samples
		case f.Inputs[k] == "density/mass":
			*value *= units.MassToDensity / (volume * samples)
		case f.Norm != "none":
			*value /= count
		}
	}
}

// NextSample implements fix.Sampler. Chunks that are found only once are found when the first run starts.
func (f *Chunk) NextSample(from int64) int64 {
	if f.chunks.CountOnce && !f.primed {
		return from
	}
	return f.next
}

// Sample implements fix.Sampler.
func (f *Chunk) Sample() (err error) {
	if f.primed = true; f.Scope.Clock.Step != f.next {
		if err = f.findChunks(); err == nil {
			_, err = f.chunks.Formula(0)
		}
		return err
	}
	first, last := f.take()
	width, samples := 1+len(f.Inputs), float64(f.Repeat)
	if err = f.findChunks(); err == nil && first {
		if f.Length == 1 {
			f.chunks.Release(f) // of a window that was dropped
		}
		if f.layout, err = f.chunks.Hold(f); err == nil {
			err = formula.CheckBins(f.layout.Count, width)
		}
		if err == nil {
			f.sums = make([]float64, width*f.layout.Count)
		}
	}
	if err != nil {
		return err
	}
	sample, err := f.measure()
	for chunk, row := range sample {
		if f.Norm != "all" {
			f.normalize(chunk, row, 1)
		}
		for k, value := range row {
			f.sums[chunk*width+k] += value
		}
	}
	if err != nil || !last {
		return err
	}
	for chunk, row := range rowsOf(f.sums, width) {
		if f.Norm == "all" {
			f.normalize(chunk, row, samples)
			row = row[:1]
		}
		for k := range row {
			row[k] /= samples
		}
	}
	return f.finish()
}

func (f *Chunk) finish() error {
	if f.Length == 1 {
		f.chunks.Release(f)
	}
	means, windows, err := f.mean(f.sums)
	if err != nil {
		return err
	}
	f.rows = f.tabulate(means)
	return f.write(func() []byte { return f.text(windows) })
}

// tabulate puts the original number and the centre of each chunk before its values.
func (f *Chunk) tabulate(values []float64) [][]float64 {
	rows, layout := rowsOf(values, 1+len(f.Inputs)), f.layout
	for chunk := range rows {
		centre, _ := layout.Describe(chunk)
		if rows[chunk] = append(centre, rows[chunk]...); layout.Original != nil {
			rows[chunk] = slices.Insert(rows[chunk], 0, float64(layout.Original[chunk]))
		}
	}
	return rows
}

func (f *Chunk) text(windows int) (text []byte) {
	total, usual := 0.0, UsualFormat()
	for chunk, row := range f.rows {
		text = fmt.Appendf(text, "  %d", chunk+1)
		if f.chunks.Compress {
			text, row = fmt.Appendf(text, " %.0f", row[0]), row[1:]
		}
		values := len(row) - len(f.Inputs)
		total += row[values-1] * float64(windows)
		text = append(appendValues(appendValues(text, usual, row[:values]...), f.Format, row[values:]...), '\n')
	}
	return append(fmt.Appendf(nil, "%d %d %s\n", f.Scope.Clock.Step, len(f.rows), cformat.Exact(total)), text...)
}

// ArraySize implements compute.Array.
func (f *Chunk) ArraySize() (rows, columns int) {
	return len(f.rows), int(expr.Truth(f.chunks.Compress)) + f.chunks.Coordinates() + 1 + len(f.Inputs)
}

// Array has no rows until the first average.
func (f *Chunk) Array() ([][]float64, error) { return f.rows, nil }

// ArrayIsExtensive implements compute.Array.
func (*Chunk) ArrayIsExtensive() bool { return false }

// LengthChanges implements compute.Growing.
func (*Chunk) LengthChanges() bool { return true }

// Close implements fix.Closer.
func (f *Chunk) Close() {
	f.chunks.Release(f)
	f.Velocities.Close()
	f.File.Close()
}
