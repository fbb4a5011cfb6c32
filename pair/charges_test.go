package pair_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/support/testenv"
	"github.com/lmp-go/lmp-go/neighbor"
	"github.com/lmp-go/lmp-go/pair"
)

const coulombConstant, splitting = 3.0, 0.7

// curve gives an energy, and the force that pushes a pair apart.
type curve func(r float64) (energy, force float64)

// descending takes the force from a complex step, which loses no digits.
func descending(cutoff float64, energy func(r complex128) complex128) curve {
	return func(r float64) (float64, float64) {
		if r >= cutoff {
			return 0, 0
		}
		const h = 1e-20
		u := energy(complex(r, h))
		return real(u), -imag(u) / h
	}
}

func pow(x complex128, n int) complex128 {
	product := complex(1, 0)
	for range n {
		product *= x
	}
	return product
}

func exp(x complex128) complex128 { return complex(math.Exp(real(x)), 0) * complex(1, imag(x)) }

// Every style that has them is given epsilon = 0.8 and sigma = 1.1, and is switched from 2 to 3.
func lennardJones(r complex128) complex128 { return 4 * 0.8 * (pow(1.1/r, 12) - pow(1.1/r, 6)) }

func charmmSwitch(r, inner, outer complex128) complex128 {
	if real(r) < real(inner) {
		return 1
	}
	return pow(outer*outer-r*r, 2) * (outer*outer + 2*r*r - 3*inner*inner) / pow(outer*outer-inner*inner, 3)
}

func energySwitched(r complex128) complex128 { return lennardJones(r) * charmmSwitch(r, 2, 3) }

func forceSwitched(r complex128) complex128 {
	power := func(m int) complex128 {
		if real(r) < 2 {
			return pow(1.1, 2*m) * (pow(1/r, 2*m) - pow(1.0/(2*3), m))
		}
		return pow(1.1, 2*m) * pow(3, m) / (pow(3, m) - pow(2, m)) * pow(pow(1/r, m)-pow(1.0/3, m), 2)
	}
	return 4 * 0.8 * (power(6) - power(3))
}

func screened(cutoff float64) curve {
	return func(r float64) (energy, force float64) {
		if r >= cutoff {
			return 0, 0
		}
		energy = math.Erfc(splitting*r) / r
		return energy, (energy + 2*splitting/math.SqrtPi*math.Exp(-splitting*splitting*r*r)) / r
	}
}

func switchedCharges(r float64) (energy, force float64) {
	if r >= 3.4 {
		return 0, 0
	}
	s := real(charmmSwitch(complex(r, 0), 1.6, 3.4))
	return s / r, s / (r * r)
}

type chargedStyle struct {
	name                   string
	settings, coefficients []float64
	neutral, charges       curve // the second is for a unit product of the charges and Coulomb's constant
}

func chargedStyles() []chargedStyle {
	lj := []float64{0.8, 1.1}
	buckingham := func(r complex128) complex128 { return 90*exp(-r/0.3) - 2/pow(r, 6) }
	born := func(r complex128) complex128 { return 0.7*exp((1.4-r)/0.3) - 2/pow(r, 6) + 1.5/pow(r, 8) }
	return []chargedStyle{
		{"coul/long", []float64{3}, nil, descending(0, nil), screened(3)},
		{"lj/cut/coul/long", []float64{3, 2.6}, lj, descending(3, lennardJones), screened(2.6)},
		{"buck/coul/long", []float64{3, 2.6}, []float64{90, 0.3, 2}, descending(3, buckingham), screened(2.6)},
		{"born/coul/long", []float64{3}, []float64{0.7, 0.3, 1.4, 2, 1.5, 2.2}, descending(2.2, born), screened(3)},
		{"lj/charmm/coul/charmm", []float64{2, 3, 1.6, 3.4}, lj, descending(3, energySwitched), switchedCharges},
		{"lj/charmm/coul/long", []float64{2, 3, 2.6}, lj, descending(3, energySwitched), screened(2.6)},
		{"lj/charmmfsw/coul/long", []float64{2, 3, 3.4}, lj, descending(3, forceSwitched), screened(3.4)},
	}
}

// likeTypes is how a hybrid might use a style.
func likeTypes(i, j int) bool { return i == j }

func (s chargedStyle) rig(t *testing.T, d *gpuaccel.Device, types int, charges []float64) rig {
	t.Helper()
	style, err := pair.New(s.name)
	testenv.Must(t, err)
	testenv.Must(t, style.Configure(s.settings))
	for k := 1; k <= types; k++ {
		testenv.Must(t, style.SetCoefficients(k, k, s.coefficients))
	}
	screening := pair.Screening{Splitting: splitting, InDouble: d.Precision() == gpuaccel.Double}
	part := pair.Part{
		Style: style, Modifiers: pair.Modifiers{Coulomb: coulombConstant, Screening: screening}, Covers: likeTypes,
	}
	potential, err := pair.Combine([]pair.Part{part}, slices.Repeat([]pair.Type{{Charged: true}}, types))
	testenv.Must(t, err)
	r := rig{t: t, atoms: atom.NewStore(d, types, true), status: d.NewStatus()}
	r.atoms.AddCharges()
	r.atoms.Extend(len(charges))
	copy(r.atoms.Charge.Edit(), charges)
	r.list = neighbor.NewList(r.atoms)
	// The list has every pair, as it does when another part of a hybrid needs them.
	r.list.Configure(neighbor.Options{Cutoffs: slices.Repeat([]float64{4}, types*types), Lanes: 1})
	r.forces = pair.NewForces(r.atoms, r.list)
	r.forces.Use(potential)
	return r
}

// reference returns the energy, and then the forces.
func (s chargedStyle) reference(particles []particle, charges []float64) []float64 {
	values := []float64{0}
	for i, p := range particles {
		var force geom.Vec3
		for j, other := range particles {
			if i == j || !likeTypes(p.kind, other.kind) {
				continue
			}
			d, product := p.x.Sub(other.x), coulombConstant*charges[i]*charges[j]
			u, f := s.neutral(d.Norm())
			potential, field := s.charges(d.Norm())
			values[0] += (u + product*potential) / 2
			force = force.Add(d.Scale((f + product*field) / d.Norm()))
		}
		values = append(values, force[:]...)
	}
	return values
}

func randomIons(types int) (particles []particle, charges []float64) {
	random := rand.New(rand.NewPCG(3, 7))
	for i := range 27 {
		x := geom.Vec3{float64(i % 3), float64(i / 3 % 3), float64(i / 9)}.Scale(1.3)
		x = x.Add(geom.Vec3{random.Float64(), random.Float64(), random.Float64()}.Scale(0.25))
		particles = append(particles, particle{x: x, q: geom.Identity(), kind: i / 2 % types})
		charges = append(charges, 2*random.Float64()-1)
	}
	return particles, charges
}

func TestChargedStylesMatchTheirFormulas(t *testing.T) {
	testenv.EachDevice(t, func(t *testing.T, d *gpuaccel.Device) {
		tolerance := map[gpuaccel.Precision]float64{gpuaccel.Double: 1e-12, gpuaccel.Mixed: 2e-5}[d.Precision()]
		for _, s := range chargedStyles() {
			for types := 1; types <= 2; types++ {
				particles, charges := randomIons(types)
				r := s.rig(t, d, types, charges)
				got, want := r.evaluate(particles)[:1], s.reference(particles, charges)
				for _, force := range r.atoms.Force.Read()[:len(particles)] {
					got = append(got, force[:]...)
				}
				scale := max(slices.Max(want), -slices.Min(want))
				for k := range want {
					if !(math.Abs(got[k]-want[k]) <= tolerance*scale) {
						t.Errorf("%s with %d types: value %d is %g, want %g", s.name, types, k, got[k], want[k])
						break
					}
				}
			}
		}
	}, gpuaccel.Double, gpuaccel.Mixed)
}

func TestCharmmStylesLeaveTheirSecondCoefficientsToTheDihedrals(t *testing.T) {
	// LAMMPS's write_data gives the unlike pair.
	const coefficients = "[0.05 0.04608 0.04608 0.2] [2.5 3.598 3.598 4] 3"
	cutoffs := map[string]string{"lj/charmmfsw/coul/long": " 8 10"}
	for _, name := range []string{"lj/charmm/coul/charmm", "lj/charmm/coul/long", "lj/charmmfsw/coul/long"} {
		style, err := pair.New(name)
		testenv.Must(t, err)
		testenv.Must(t, style.Configure([]float64{7, 9}))
		testenv.Must(t, style.SetCoefficients(1, 1, []float64{0.1, 3, 0.05, 2.5}))
		testenv.Must(t, style.SetCoefficients(2, 2, []float64{0.2, 4}))
		testenv.Must(t, style.Configure([]float64{8, 10}))
		m := pair.Modifiers{Mix: pair.SixthPower, Coulomb: coulombConstant}
		p, err := style.Potential([]pair.Type{{Charged: true}, {Charged: true}}, m)
		testenv.Must(t, err)
		ends := p.OneFour
		got := fmt.Sprintf("%.4g %.4g %g %g %g", ends.Epsilon, ends.Sigma, ends.Coulomb, ends.Inner, ends.Outer)
		if want := coefficients + cmp.Or(cutoffs[name], " 0 0"); got != want {
			t.Errorf("%s leaves %s, want %s", name, got, want)
		}
	}
}
