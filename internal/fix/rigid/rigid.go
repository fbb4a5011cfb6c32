// Package rigid moves sets of particles as rigid bodies.
package rigid

import (
	"math"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/fix/integrate"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/script/formula"
)

// Styles are the family's.
func Styles() []fix.Style {
	return []fix.Style{{
		Syntax: "rigid|rigid/nve|rigid/nvt|rigid/small|rigid/nve/small|rigid/nvt/small " +
			"single|molecule|group N GROUP... [KEYWORD VALUES]...",
		Example: "rigid molecule", New: newRigid,
		Help: "Moves rigid bodies. 'f_ID' is their temperature, or for 'nvt' the thermostat's energy.",
		Keywords: script.Keywords{
			{"langevin START STOP DAMP SEED", "", "adds friction and noise"},
			{"force|torque BODIES X Y Z", "(all on)", "which components act on a range of bodies, each on or off"},
			{"reinit yes", "yes", "each run makes the bodies afresh from their members"},
			{"temp START STOP DAMP", "", "for 'nvt', which needs it: the thermostat's target and damping time"},
			{"tparam CHAIN LOOPS ORDER", "10 1 3", "for 'nvt': the thermostat's length, up to 16, and the parts " +
				"into which its steps are cut; 'ORDER' is 3 or 5, and has no effect"},
		},
	}}
}

// lock switches components of the force, or from offset 3 of the torque, for a range of bodies that counts from 1.
type lock struct {
	first, last int64
	offset      int
	free        geom.Vec3
}

// ramp is a thermostat's target. Without one, the period is zero.
type ramp struct{ start, stop, period float64 }

type rigid struct {
	fix.Definition
	fix.Contribution
	kernels kernels

	keyOf              func(row int) (key int64, inBody bool) // the same for a body's members
	heat, langevin     ramp
	chain, loops, seed int
	locks              []lock

	runsBefore      int64     // the definition
	surveyed        int64     // particles, when the bodies were assigned
	first           []int32   // each body's first slot
	moving, turning float64   // degrees of freedom
	saved           []float64 // the bodies and loads of a restart file, until the next run
	resumed         bool      // this run took those

	member                                *atom.Field[[2]int32]
	place                                 *atom.Field[[7]float64]
	earlier                               *atom.Field[[6]float64]
	bodies, loads, chains, factors, frame kernel.Coords
	firstSlot, rows                       kernel.Ints
	motion                                *kernel.Sums
}

const chainValues = 2 * 2 * integrate.LongestChain

func newRigid(d fix.Definition) fix.Fix {
	a, m := d.System.Atoms, d.Memory
	f := &rigid{Definition: d, Contribution: fix.Contribution{Virial: true}, keyOf: readBodies(d)}
	f.readKeywords()
	f.kernels, f.runsBefore = kernelsOn(m.Device), d.Clock.Run.Number
	f.member = kernel.Owned(m, atom.Register(a, gpuaccel.Int32, atom.Owned, [2]int32{}))
	f.place = kernel.Owned(m, atom.Register(a, gpuaccel.Coord, atom.Owned, [7]float64{}).SaveAs("rigid "+d.ID))
	f.earlier = kernel.Owned(m, atom.Register(a, gpuaccel.Coord, atom.Owned, [6]float64{}))
	f.bodies, f.loads, f.frame, f.firstSlot, f.rows = m.Coords(), m.Coords(), m.Coords(), m.Ints(), m.Ints()
	f.chains, f.factors, f.motion = m.Zeros(chainValues), m.Zeros(2), m.Sums(d.Comm)
	d.System.Constrain(d.ID, system.Constraint{Removed: f.removed}, m)
	f.assign()
	d.Log.Printf("  %d rigid bodies with %d atoms\n", f.count(), f.members())
	output := lookup.Source{Scalar: f.temperature}
	if f.heat.period > 0 {
		output = lookup.Source{Scalar: f.absorbed, Extensive: lookup.AScalar}
	}
	return fix.Fix{
		Prepare: f.prepare, Start: f.start, AfterRebuild: f.findRows,
		FirstHalf: f.firstHalf, AfterDrift: f.afterDrift, SecondHalf: f.secondHalf,
		Output: output, Absorbed: f.absorbed, Modify: f.Modify, Save: f.save, Restore: f.restore,
	}
}

func readBodies(d fix.Definition) (keyOf func(row int) (int64, bool)) {
	atoms := d.System.Atoms
	switch d.Choice("single", "molecule", "group") {
	case "single":
		return func(int) (int64, bool) { return 0, true }
	case "molecule":
		d.NeedMolecules("style " + d.Style)
		return func(row int) (int64, bool) { return atoms.Molecule.Read()[row], true }
	}
	var groups []system.Group
	for range d.IntWithin(1, 32) {
		groups = append(groups, d.NextGroup())
	}
	if d.System.Overlap(groups) {
		script.Refuse("a particle is in two of the groups")
	}
	return func(row int) (int64, bool) {
		at := slices.IndexFunc(groups, func(g system.Group) bool { return atoms.Groups.Read()[row]&int32(g) != 0 })
		return int64(at), at >= 0
	}
}

func (f *rigid) readKeywords() {
	readLock := func(offset int) {
		first, last := f.Wildcard(math.MaxInt32)
		free := geom.Vec3{formula.Truth(f.Flag()), formula.Truth(f.Flag()), formula.Truth(f.Flag())}
		f.locks = append(f.locks, lock{first, last, offset, free})
	}
	readers := script.Readers{
		"langevin": func() { f.langevin, f.seed = ramp{f.NonNegative(), f.NonNegative(), f.Positive()}, f.Seed() },
		"force":    func() { readLock(0) },
		"torque":   func() { readLock(3) },
		"reinit":   func() { f.Choice("yes") },
	}
	heated := strings.Contains(f.Style, "nvt")
	if heated {
		readers["temp"] = func() { f.heat = ramp{f.Positive(), f.Positive(), f.Positive()} }
		readers["tparam"] = func() {
			f.chain, f.loops = f.IntWithin(1, integrate.LongestChain), f.IntWithin(1, 1000)
			f.Choice("3", "5")
		}
	}
	f.Keywords(readers)
	if heated && f.heat.period == 0 {
		script.Refuse("style %s needs temp", f.Style)
	}
}
