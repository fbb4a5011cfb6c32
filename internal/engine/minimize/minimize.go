// Package minimize moves particles to a local minimum of the energy. Orientations stay as they are.
package minimize

import (
	"cmp"
	"fmt"
	"math"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/lookup"
)

// Result describes a minimization.
type Result struct {
	reason                  string
	energies                [3]float64 // first, next to last, and last
	norms, largest          [2]float64 // of the forces, first and last
	alpha                   float64    // the last line search's step
	iterations, evaluations int64
}

// String is the block for the log.
func (r Result) String() string {
	return fmt.Sprintf(`Minimization stats:
  Stopping criterion = %s
  Energy initial, next-to-last, final = 
    %18.15g %18.15g %18.15g
  Force two-norm initial, final = %.8g %.8g
  Force max component initial, final = %.8g %.8g
  Final line search alpha, max atom move = %.8g %.8g
  Iterations, force evaluations = %d %d

`, r.reason, r.energies[0], r.energies[1], r.energies[2], r.norms[0], r.norms[1], r.largest[0], r.largest[1],
		r.alpha, r.alpha*r.largest[1], r.iterations, r.evaluations)
}

// search is one minimization. The first error stops it.
type search struct {
	Settings
	Result
	limits     Limits
	scope      *lookup.Scope
	system     *system.System
	relaxation engine.Relaxation
	kernels    kernels
	sums       *kernel.Sums
	divisor    float64 // of the energy
	err        error
}

type vectors = *atom.Field[geom.Vec3]

const maxIterations = "max iterations"

// Begin comes before the plan is made.
func (s *Settings) Begin(sys *system.System) {
	if s.style.startsAtRest {
		clear(sys.Atoms.V.Edit())
	}
}

// Run is collective. Unless the iterations run out, it calls conclude before the last output, as LAMMPS would.
func (s *Settings) Run(
	scope *lookup.Scope, e *engine.Engine, plan engine.Plan, limits Limits, conclude func(),
) (Result, engine.Statistics, error) {
	m := &search{Settings: *s, limits: limits, scope: scope, system: scope.System}
	stats, err := e.Relax(plan, m.run, func() {
		if m.reason != maxIterations {
			conclude()
		}
	})
	return m.Result, stats, err
}

func (m *search) run(relaxation engine.Relaxation) error {
	memory := m.scope.NewMemory()
	defer memory.Free()
	m.relaxation, m.kernels, m.sums = relaxation, kernelsOn(memory.Device), memory.Sums(m.system.Comm)
	m.divisor = m.scope.Norm()
	m.readEnergy()
	m.energies[0], m.energies[1] = m.energies[2], m.energies[2]
	m.noteForces(0)
	m.reason = m.style.minimize(m)
	m.noteForces(1)
	return m.err
}

func (m *search) keep(err error) { m.err = cmp.Or(m.err, err) }

// readEnergy takes it as thermo output has it.
func (m *search) readEnergy() {
	pe, err := m.scope.Global("pe")
	if err == nil {
		m.energies[2], err = pe.Value()
	}
	m.keep(err)
}

func (m *search) noteForces(k int) {
	v := m.system.Atoms.V
	m.norms[k], m.largest[k] = math.Sqrt(m.products(v)[0]), m.magnitudes(v)[1]
}

// products and magnitudes are as in minimize.h.
func (m *search) products(of vectors) []float64 {
	a := m.system.Atoms
	m.kernels.products(a.Len(), m.sums, a.OnDevice().Force, kernel.CoordsOf(of))
	sums, err := m.sums.Read(3)
	m.keep(err)
	return sums
}

func (m *search) magnitudes(of vectors) []float64 {
	a, n := m.system.Atoms, m.system.Atoms.Len()
	columns := gpuaccel.Columns{Buffer: a.Scratch(gpuaccel.Coord, 3*n), Element: gpuaccel.Coord, Columns: 3, Rows: n}
	m.kernels.magnitudes(n, a.OnDevice().Force, kernel.CoordsOf(of), kernel.Coords{Buffer: columns.Buffer}, n)
	most, err := a.Device().Max(columns)
	m.keep(err)
	m.system.Comm.Max(most)
	return []float64{max(0, most[0]), max(0, most[1]), max(0, most[2])}
}

func (m *search) blend(into vectors, keep, push float64, mass *atom.Field[float64]) {
	a := m.system.Atoms
	m.kernels.blend(a.Len(), kernel.CoordsOf(into), keep, push, a.OnDevice().Force, kernel.CoordsOf(mass))
}

func (m *search) shift(distance float64, direction vectors) {
	a := m.system.Atoms
	m.kernels.shift(3*a.Len(), kernel.CoordsOf(a.X), distance, kernel.CoordsOf(direction))
}

// evaluate returns the energy.
func (m *search) evaluate() float64 {
	m.evaluations++
	if m.err == nil {
		m.err = m.relaxation.Evaluate()
	}
	if m.err == nil {
		m.readEnergy()
	}
	return m.energies[2]
}

// next returns a reason to stop, or starts an iteration.
func (m *search) next() string {
	if m.iterations >= m.limits.Iterations || m.err != nil {
		return maxIterations
	}
	going, err := m.relaxation.Next()
	m.keep(err)
	if !going {
		return "walltime limit reached"
	}
	m.iterations++
	m.energies[1] = m.energies[2]
	return ""
}

func (m *search) energyIsSteady() bool {
	before, after := m.energies[1], m.energies[2]
	return math.Abs(after-before) < m.limits.energy*(math.Abs(after)+math.Abs(before)+tinyEnergy)/2
}

func (m *search) forceIsSmall(squared float64) bool {
	size := math.Sqrt(squared)
	if m.norm != "two" {
		size = m.magnitudes(m.system.Atoms.V)[map[string]int{"inf": 1, "max": 2}[m.norm]]
	}
	return size < m.limits.force
}
