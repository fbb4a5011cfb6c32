package peratom

import (
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/script/formula"
)

// CheckBins refuses a table that is too large to sum.
func CheckBins(bins, columns int) {
	const mostSums = 1 << 26
	if bins*columns > mostSums {
		script.Refuse("%d bins of %d values are more than the limit of %d sums", bins, columns, mostSums)
	}
}

// SumsByBin adds each formula over the particles of each bin, and returns a row for each bin. Bins
// count from 1, and a particle with any other number is left out. The sums are in fixed point, so
// the order of the threads does not change their bits.
func (m *Machine) SumsByBin(bin formula.Value, bins int, values ...formula.Value) [][]float64 {
	const exponentBias, notFinite, roomForCopies = 2000, 9999, 4096
	rows, columns := m.System.Atoms.Len(), len(values)
	size := bins * columns
	CheckBins(bins, columns)
	table := m.Table(append([]formula.Value{bin}, values...)...)
	copies, fraction := max(1, min(roomForCopies/max(1, size), rows/64)), 61-bits.Len(uint(rows))
	m.tallies.Reserve(columns + copies*size)
	m.device().Clear(m.tallies.Buffer, columns+copies*size)
	halves := kernel.Ints(m.tallies)
	m.kernels.findExponents(rows, table, rows, columns, bins, halves)
	m.kernels.addToBins(rows, table, rows, columns, bins, halves, copies, fraction)
	tallies, err := m.tallies.Read(columns + copies*size)
	if slices.Contains(tallies[:columns], notFinite) {
		err = script.FromState{Cause: errors.New("a per-atom value is not finite")}
	}
	sums := make([]float64, size)
	for at := range sums {
		var sum int64
		for c := range copies {
			sum += tallies[columns+c*size+at]
		}
		sums[at] = math.Ldexp(float64(sum), int(tallies[at%columns])-exponentBias-fraction)
	}
	m.System.Comm.Sum(sums)
	script.Check(m.System.Comm.Agree(err))
	return slices.Collect(slices.Chunk(sums, columns))
}
