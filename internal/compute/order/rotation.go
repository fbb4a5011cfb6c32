package order

import (
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/compute/peratom"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/script/formula"
)

func rotationStyles() []compute.Style {
	return []compute.Style{{
		Syntax: "oacf", Example: "oacf", New: newAxisCorrelation,
		Help: `The orientational autocorrelation since now: C1 and C2, the means of P1 and P2 of the angle that each
axis has turned.`,
	}, {
		Syntax: "oacf/atom", Example: "oacf/atom", New: newAxisTurns,
		Help: "The two terms of 'oacf', for each particle.",
	}, {
		Syntax: "temp/uniaxial/atom", Example: "temp/uniaxial/atom", New: newUniaxialTemperatures,
		Help: "Each particle's 'temp/uniaxial', with no bias, and no degrees of freedom taken for the centre of mass.",
	}}
}

// turning compares each axis with what it was when the compute was defined.
type turning struct {
	*compute.Origins
	axes *axes
}

func newTurning(d compute.Definition) turning {
	a := readAxes(d, script.Readers{})
	a.Group = system.All // a dynamic group may gain any particle
	return turning{axes: a, Origins: compute.NewOrigins(d, func() []formula.Value {
		u := a.formulas()
		return u[:]
	})}
}

// terms are P1 and P2 of the angle turned, for the particles that count.
func (t turning) terms() (counts formula.Value, ranks []formula.Value) {
	now, then := t.axes.formulas(), vector{t.Stored.Column(0), t.Stored.Column(1), t.Stored.Column(2)}
	counts = formula.Build("a && b && c", t.Members(), now.isSet(), then.isSet())
	return counts, []formula.Value{now.dot(then), t.axes.secondRank(now.dot(then))}
}

func newAxisCorrelation(d compute.Definition) compute.Compute {
	t := newTurning(d)
	return compute.Compute{Prepare: t.Prepare, Length: 2, Vector: compute.Cached(d.System, func() []float64 {
		counts, ranks := t.terms()
		sums := t.Sums(counts, append(ranks, formula.Value{Number: 1})...)
		return compute.Divided(sums[:2], sums[2])
	})}
}

func newAxisTurns(d compute.Definition) compute.Compute {
	t := newTurning(d)
	return compute.Compute{Prepare: t.Prepare, Width: 2, PerAtom: func(k int) formula.Value {
		counts, ranks := t.terms()
		return peratom.Where(counts, ranks[k], 0)
	}}
}

func newUniaxialTemperatures(d compute.Definition) compute.Compute {
	s, a, energies := d.System, readAxes(d, script.Readers{}), d.Memory.Coords()
	if d.Dimension == 2 {
		a.axis = 1 // nothing spins about an axis in the plane
	}
	prepare := func() { script.Check(s.RequireEllipsoids(d.Group, "compute "+d.Style)) }
	return compute.Compute{Prepare: prepare, Width: 1, PerAtom: func(int) formula.Value {
		p := s.Atoms.OnDevice()
		energies.Reserve(s.Atoms.Len())
		a.kernels.tumblingEnergies(s.Atoms.Len(), a.args(), p.Mass, p.AngMom, energies)
		perEnergy := s.Units.KineticToEnergy / (s.Units.Boltzmann * float64(2*d.Dimension-1))
		each := peratom.Formula(s, "(mass*(vx^2+vy^2+vz^2)+a)*b", peratom.Buffer(s, energies, 1, 0), perEnergy)
		return a.ZeroOutside(each)
	}}
}
