package pair

import (
	"cmp"
	"slices"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/neighbor"
)

// Mode is a set of choices for one launch.
type Mode int

// The values are the options in evaluator.h.
const (
	Tally     Mode = 1 // also find energy and virial, for Totals
	manyTypes Mode = 2
	Add       Mode = 4 // add to the forces, instead of storing them
	marked    Mode = 8
	byType    Mode = 16
	scaled    Mode = 32
	sparse    Mode = 64

	// These take the place of the list's Prune, unforced and forced, if the Forces say that they can.
	PruneIfDue Mode = 1 << 30
	PruneNow   Mode = 1 << 29

	styleOptions = 8
	tallyColumns = 8
)

// Forces evaluates a potential over a store's neighbor list.
type Forces struct {
	atoms       *atom.Store
	list        *neighbor.List
	tallyRows   *gpuaccel.Buffer
	parts       []part
	typeCharges kernel.PFloats // empty unless the particles of each type share a charge
	planes      kernel.PFloats // of planes.h
	mutual      bool

	// Positions and Results, if they are set, stand in for the store's packed positions and its forces.
	Positions, Results *gpuaccel.Buffer
}

type part struct {
	*Potential
	coefficients, weightTable kernel.PFloats
	recordTable, factorTable  kernel.PFloats
	limitTable                kernel.PFloats // for the half list
	uploadedFactor            *float64       // shared with the views that Over makes, as the table is
	kernels                   map[Mode]vectorKernels
	isShort                   bool // in range, beside the whole potential
	canPrune                  bool
}

// NewForces returns forces that Use must prepare.
func NewForces(atoms *atom.Store, list *neighbor.List) *Forces {
	m := kernel.Memory{Device: atoms.Device()}
	return &Forces{atoms: atoms, list: list, typeCharges: m.PFloats(), planes: m.PFloats()}
}

// UseTypeCharges comes before Use. If the particles of each type share a charge it may be given them, which saves
// a gather for each pair. With nil, each particle has its own.
func (f *Forces) UseTypeCharges(charges []float64) {
	if charges == nil {
		f.typeCharges.Free()
	} else {
		f.typeCharges.Set(charges)
	}
}

// Use sets the potential, or with nil frees the last. The list must be configured for it.
func (f *Forces) Use(p *Potential) {
	var potentials []*Potential
	if p != nil {
		potentials, f.mutual = p.parts(), p.Mutual()
	} else {
		f.planes.Free()
	}
	for _, old := range f.parts[min(len(f.parts), len(potentials)):] {
		old.coefficients.Free()
		old.weightTable.Free()
		old.recordTable.Free()
		old.factorTable.Free()
		old.limitTable.Free()
	}
	f.parts = f.parts[:min(len(f.parts), len(potentials))]
	for k, p := range potentials {
		if k == len(f.parts) {
			m := kernel.Memory{Device: f.atoms.Device()}
			f.parts = append(f.parts, part{
				coefficients: m.PFloats(), weightTable: m.PFloats(), recordTable: m.PFloats(), factorTable: m.PFloats(),
				limitTable: m.PFloats(), uploadedFactor: new(0.0),
			})
		}
		own := &f.parts[k]
		own.Potential, own.kernels = p, map[Mode]vectorKernels{}
		own.canPrune = k == 0 && f.list.Prunes() && !f.atoms.Device().Info().IsHost()
		own.isShort = len(potentials) > 1 && 3*p.ownReach < slices.Max(potentials[0].Cutoffs)
		own.coefficients.Set(f.withTransposedRows(p.table))
		if f.mutual && f.atoms.Device().Info().IsHost() {
			own.limitTable.Set(p.limits(f.atoms.Types()))
		}
		if p.records != nil {
			own.recordTable.Set(p.records)
		}
		if whole := []float64{1}; f.list.Marks() || p.shared != nil {
			own.weightTable.Set(slices.Concat(whole, p.weights.LJ[:], whole, p.weights.Coulomb[:], p.shared))
		}
		f.kernel(own, Mode(min(k, 1))*Add) // compiled now, and not in the first timed step
	}
}

// withTransposedRows is for spread_records, which reads a whole vector at any place.
func (f *Forces) withTransposedRows(table []float64) []float64 {
	const mostLanes = 16
	types := f.atoms.Types()
	if !f.atoms.Device().Info().IsHost() || types > mostLanes {
		return table
	}
	both, width := slices.Concat(table, table, make([]float64, mostLanes)), len(table)/(types*types)
	for n, value := range table {
		own, other, word := n/(types*width), n/width%types, n%width
		both[len(table)+(own*width+word)*types+other] = value
	}
	return both
}

func (f *Forces) options(p *part, mode Mode) int {
	if f.atoms.Types() > 1 {
		mode |= manyTypes
	}
	if f.list.Marks() {
		mode |= marked
	}
	if f.typeCharges.Len() > 0 {
		mode |= byType
	}
	if p.factor != nil {
		mode |= scaled
	}
	if p.isShort && !f.atoms.Device().Info().IsHost() {
		mode |= sparse
	}
	return int(mode) | p.options<<styleOptions
}

// kernel has a GPU compile just one evaluator, with its options as constants.
func (f *Forces) kernel(p *part, mode Mode) vectorKernels {
	if p.kernels[mode].module == nil {
		program := vectorKernelsProgram()
		program.Name, program.Main = "pair "+p.evaluator, p.evaluator+".h"
		program.Prelude = p.prelude
		p.kernels[mode] = vectorKernels{module: f.atoms.Device().Build(program, gpuaccel.Macros{
			"OPTIONS": f.options(p, mode), "LANES": f.list.Lanes(), "RESIDENT_GROUPS": f.residentGroups(p),
			"SHARED_VALUES": len(p.shared), "PRUNES": kernel.Bits(p.canPrune),
		})}
	}
	return p.kernels[mode]
}

// residentGroups trades threads in flight against registers for each.
func (f *Forces) residentGroups(p *part) int {
	groups := 8
	if p.Costly {
		groups = 4
	} else if len(p.shared) > 25 {
		groups = 6
	}
	if f.atoms.Device().Precision() == gpuaccel.Double {
		groups = groups * 3 / 4
	}
	return groups
}

// Launch queues the forces and torques on the owned particles [begin, end). One that is not finite
// halts the status.
func (f *Forces) Launch(begin, end int, mode Mode, status *gpuaccel.Status) {
	a, lanes := f.atoms.OnDevice(), f.list.Lanes()
	var tallies kernel.PFloats
	if mode&Tally != 0 {
		tallies.Buffer = f.Tallies()
	}
	a.Position.Buffer = cmp.Or(f.Positions, a.Position.Buffer)
	if f.typeCharges.Len() > 0 {
		a.PackedCharge = f.typeCharges
	}
	if f.Results != nil {
		a.Force.Buffer, a.Torque.Buffer = f.Results, nil
	}
	if half, made := f.list.HalfRows(); made && f.mutual && end-begin == f.atoms.Len() {
		f.launchHalf(half, a, tallies, mode, kernel.At(status, gpuaccel.Forcing))
		return
	}
	var pruning kernel.Prune
	if mode&(PruneIfDue|PruneNow) != 0 {
		pruning, mode = f.list.Pruning(mode&PruneNow != 0), mode&^(PruneIfDue|PruneNow)
	}
	list, near := f.list.Rows()
	for k := range f.parts {
		p := &f.parts[k]
		f.kernel(p, mode).from(begin*lanes).forces(p.evaluator, end*lanes, list, near, pruning, a.Position,
			a.Orientation, a.Frame, a.PackedCharge, p.weightTable, p.coefficients, f.atoms.Types(), a.Force, a.Torque,
			tallies, kernel.At(status, gpuaccel.Forcing), f.extras(p), f.options(p, mode))
		mode |= Add
	}
}

// CanPrune reports whether Launch takes the modes that prune.
func (f *Forces) CanPrune() bool { return len(f.parts) > 0 && f.parts[0].canPrune }

func (f *Forces) extras(p *part) extraArgs {
	if p.factor != nil && (p.factorTable.Len() == 0 || *p.uploadedFactor != *p.factor) {
		*p.uploadedFactor = *p.factor
		p.factorTable.Set([]float64{*p.factor})
	}
	extra := extraArgs{records: p.recordTable, factor: p.factorTable}
	if p.feed != nil && p.feed.Atoms == f.atoms {
		extra.records.Buffer, extra.varying = p.feed.Records.Device(), p.feed.Varying
	}
	return extra
}

// TallyIn says where launches with Tally put each particle's row, as in atom/tally.h.
func (f *Forces) TallyIn(rows *gpuaccel.Buffer) { f.tallyRows = rows }

// Tallies is that place, or else the store's scratch.
func (f *Forces) Tallies() *gpuaccel.Buffer {
	if f.tallyRows != nil {
		return f.tallyRows
	}
	return f.atoms.Scratch(gpuaccel.PFloat, tallyColumns*f.atoms.Len())
}

// ClearTallies prepares for launches that leave some particles out.
func (f *Forces) ClearTallies() {
	d, rows := f.atoms.Device(), f.Tallies()
	d.Clear(rows, tallyColumns*f.atoms.Len()*d.Precision().Size(gpuaccel.PFloat)/rows.ElementSize())
}

// Totals returns this rank's energy and then its virial: xx, yy, zz, xy, xz, yz. It must follow a
// Launch with Tally before anything else uses the store's scratch.
func (f *Forces) Totals() ([]float64, error) {
	sums, err := f.atoms.Device().Sum(gpuaccel.Columns{
		Buffer: f.Tallies(), Element: gpuaccel.PFloat, Columns: tallyColumns, Rows: f.atoms.Len(), ByRow: true,
	})
	sums[0] += sums[7]
	return sums[:7], err
}
