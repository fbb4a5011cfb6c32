package command

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/ensemble"
	"github.com/lmp-go/lmp-go/internal/expr"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/pairing"
)

// adviceState is what has been warned of. It outlasts the clear command.
type adviceState struct {
	warned     []string
	crossWells []wellsOf // that were given since the last run, and only with another type
}

type wellsOf struct {
	part   *pairing.Part
	number int
}

func (s *Session) warnOnce(topic, format string, values ...any) {
	if !slices.Contains(s.warned, topic) {
		s.warned = append(s.warned, topic)
		s.log.Warn(format, values...)
	}
}

type gayBerneTraits interface {
	Separation(semiAxesA, semiAxesB geom.Vec3, sigma, sigmas float64) float64
	DepthFactor(number int, semiAxes geom.Vec3) (float64, error)
}

// gayBerneType is a type with particles, as a gayberne style sees it.
type gayBerneType struct {
	number          int
	semiAxes, wells geom.Vec3
}

// uniqueAxis is the one component that differs from the other two, or -1.
func uniqueAxis(v geom.Vec3) int {
	for axis := range v {
		if symmetricAbout(v, axis) && v[axis] != v[(axis+1)%3] {
			return axis
		}
	}
	return -1
}

func symmetricAbout(v geom.Vec3, axis int) bool { return v[(axis+1)%3] == v[(axis+2)%3] }

func (t gayBerneType) feelsTorqueAbout(axis int) bool {
	return !symmetricAbout(t.semiAxes, axis) || !symmetricAbout(t.wells, axis)
}

func (t gayBerneType) isSphere() bool { return !t.feelsTorqueAbout(0) && !t.feelsTorqueAbout(1) }

func triple(v geom.Vec3) string { return fmt.Sprintf("%g %g %g", v[0], v[1], v[2]) }

func (s *Session) gayBerneParts() []*pairing.Part {
	if s.pair == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.pair.Parts), func(p *pairing.Part) bool { return p.Name != "gayberne" })
}

// depths are zero until they are given.
func (w wellsOf) depths() geom.Vec3 {
	values, _ := w.part.Style.Coefficients(w.number, w.number, w.part.Modifiers) // a type has wells even if that pair is not set
	return geom.Vec3(values[2:])
}

// setPairs is the pair style's Set, with a warning if well depths are lost. A type's own pair_coeff may replace them.
func (s *Session) setPairs(pairs [][2]int, words []string) error {
	part, values := s.pair.Parts[0], words
	if s.pair.IsHybrid() {
		part, values, _ = s.pair.Find(words)
	}
	if part == nil || part.Name != "gayberne" {
		return s.pair.Set(pairs, words)
	}
	var before []geom.Vec3
	for t := range s.system.Atoms.Types() {
		before = append(before, wellsOf{part, t + 1}.depths())
	}
	if err := s.pair.Set(pairs, words); err != nil {
		return err
	}
	first := (&args{words: values[2:]}).vector()
	for t, old := range before {
		w, own := wellsOf{part, t + 1}, slices.Contains(pairs, [2]int{t + 1, t + 1})
		now, lost := w.depths(), old
		if own && first != (geom.Vec3{}) && first != now {
			lost = first
		} else if own && !slices.Contains(s.crossWells, w) {
			lost = now
		}
		if lost != now && lost != (geom.Vec3{}) {
			s.warnOnce("overwritten", "pair_coeff overwrites the well depths of type %d, %s, with %s. They belong to the type, not to the pair, and the last given win. "+
				"Give each type's depths once, and 0 0 0 elsewhere", w.number, triple(lost), triple(now))
		}
		if !own && now != old {
			s.crossWells = append(s.crossWells, w)
		}
	}
	return nil
}

// advise warns of likely mistakes, before a run or a minimization.
func (s *Session) advise() {
	s.crossWells = nil
	var all []gayBerneType
	for _, part := range s.gayBerneParts() {
		var types []gayBerneType
		for k, described := range s.describeTypes() {
			t := gayBerneType{k + 1, cmp.Or(described.Shape, geom.Vec3{1, 1, 1}), wellsOf{part, k + 1}.depths()}
			if described.Count > 0 && t.wells != (geom.Vec3{}) {
				types = append(types, t)
			}
		}
		for k, t := range types {
			s.adviseOnAxes(part.Style.(gayBerneTraits), t)
			for _, other := range types[k:] {
				s.adviseOnCutoff(part, t, other)
				s.adviseOnContact(part, t, other)
			}
		}
		all = append(all, types...)
	}
	for _, f := range s.fixes {
		if all != nil && slices.Contains([]string{"nve", "nvt", "npt", "nph", "nve/limit", "nvt/sllod"}, f.style) {
			s.adviseOnRotation(f, all)
		} else if thermostat, ok := f.Fix.(*ensemble.NoseHoover); ok && all != nil && thermostat.Heat.Period > 0 {
			s.adviseOnFreedom(f, thermostat, all)
		}
		s.adviseOnPressure(f)
	}
}

func (s *Session) adviseOnAxes(style gayBerneTraits, t gayBerneType) {
	axis, wellAxis := uniqueAxis(t.semiAxes), uniqueAxis(t.wells)
	if axis < 0 {
		return
	}
	alongZ := func(v geom.Vec3, axis int) geom.Vec3 { return geom.Vec3{v[(axis+1)%3], v[(axis+2)%3], v[axis]} }
	if wellAxis >= 0 && wellAxis != axis {
		s.warnOnce("wells", "The shape of type %d has its axis along body %c, but its well depths %s have theirs along body %c, which makes it biaxial. "+
			"For a uniaxial particle, give the depths as %s", t.number, 'x'+axis, triple(t.wells), 'x'+wellAxis, triple(alongZ(alongZ(t.wells, wellAxis), (4-axis)%3)))
	}
	upright := alongZ(t.semiAxes, axis)
	if factor := must(style.DepthFactor(t.number, t.semiAxes)) / must(style.DepthFactor(t.number, upright)); math.Abs(factor-1) > 1e-9 && s.dimension == 3 { // in a plane there is no choice
		s.warnOnce("axis", "Type %d is uniaxial about body %c, not body z, which multiplies its Gay-Berne well depth by %.3g. "+
			"For the usual model, set its shape to %s, and put its well depths in the same order", t.number, 'x'+axis, factor, triple(upright.Scale(2)))
	}
}

func (s *Session) adviseOnCutoff(part *pairing.Part, a, b gayBerneType) {
	values, err := part.Style.Coefficients(a.number, b.number, part.Modifiers)
	epsilon, sigma, cutoff := values[0], values[1], values[8]
	if err != nil || epsilon == 0 || cutoff == 0 || a.isSphere() && b.isSphere() {
		return
	}
	if part.Modifiers.Shift {
		s.warnOnce("shift", "pair_modify shift yes shifts only pairs of spheres; ellipsoids ignore it, so the energy of types %d and %d still jumps at the cutoff. "+
			"Leave it out, and lengthen the cutoff if the jump matters", a.number, b.number)
	}
	at := func(sigmas float64) float64 {
		return part.Style.(gayBerneTraits).Separation(a.semiAxes, b.semiAxes, sigma, sigmas)
	}
	if reach := at(math.Pow(2, 1.0/6)); cutoff < 0.99*reach { // leaving room for a cutoff that was rounded from it
		s.warnOnce("cutoff", "The cutoff %g of types %d and %d is shorter than their reach: end to end they repel out to %.3g between centres, so they can overlap unseen. "+
			"Use a cutoff of about %.3g or more", cutoff, a.number, b.number, reach, at(2))
	}
}

// adviseOnContact warns if two types of very different width repel well before they touch.
func (s *Session) adviseOnContact(part *pairing.Part, a, b gayBerneType) {
	values, err := part.Style.Coefficients(a.number, b.number, part.Modifiers)
	if err != nil || values[0] == 0 || values[8] == 0 || a.isSphere() && b.isSphere() {
		return
	}
	first, second, sigma := slices.Min(a.semiAxes[:]), slices.Min(b.semiAxes[:]), values[1]
	touch, zero := first+second, part.Style.(gayBerneTraits).Separation(geom.Vec3{first}, geom.Vec3{second}, sigma, 1)
	if min(zero, math.Sqrt2*math.Hypot(first, second)) > 1.15*touch {
		s.warnOnce("contact", "Side by side, types %d and %d touch at %.3g between centres, but Gay-Berne is made for like sizes and repels them out to %.3g. "+
			"To close the gap, give that pair a gayberne of its own under pair_style hybrid, with a gamma that is larger by %.3g",
			a.number, b.number, touch, zero, (zero-touch)/sigma)
	}
}

// pressureGauge is the temperature that gives a barostat its kinetic term, or nil.
func pressureGauge(p func() (*compute.Pressure, error)) *compute.Temperature {
	if p == nil || must(p()).Temperature == nil {
		return nil
	}
	return must(must(p()).Temperature())
}

// translationalPressure returns commands that give a barostat a pressure without rotation.
func (s *Session) translationalPressure(f namedFix) string {
	if t := pressureGauge(s.pressureOf("thermo_press")); t != nil && !t.Motions.Rotation {
		return "fix_modify " + f.id + " press thermo_press"
	}
	return fmt.Sprintf("compute %s_T all temp; compute %[1]s_P all pressure %[1]s_T; fix_modify %[1]s press %[1]s_P", f.id)
}

func (s *Session) adviseOnPressure(f namedFix) {
	user, ok := f.Fix.(interface{ ItsGauges() *fix.Gauges })
	if !ok {
		return
	}
	if t := pressureGauge(user.ItsGauges().Pressure); t != nil && t.Motions.Rotation {
		s.warnOnce("pressure", "Fix %s (%s) counts the kinetic energy of rotation as pressure, so the true pressure will be below its target. "+
			"Before the run, add: %s", f.id, f.style, s.translationalPressure(f))
	}
}

func byNumber(types []gayBerneType) map[int32]gayBerneType {
	found := map[int32]gayBerneType{}
	for _, t := range types {
		found[int32(t.number)] = t
	}
	return found
}

func (s *Session) adviseOnRotation(f namedFix, types []gayBerneType) {
	known, typeOf, found := byNumber(types), s.system.Atoms.Type.Read(), 0
	for i := range s.system.Members(f.group) {
		if t := known[typeOf[i]]; t.feelsTorqueAbout(2) || s.dimension == 3 && !t.isSphere() {
			found++
		}
	}
	if total := s.comm.Total(found); total > 0 {
		s.warnOnce("rotation", "Fix %s (%s) moves %d ellipsoids but does not rotate them, so their orientations stay frozen. Use fix %s/asphere for them",
			f.id, f.style, total, f.style[:3])
	}
}

// adviseOnFreedom warns if a thermostat counts rotations that nothing heats, since it then overheats the rest.
func (s *Session) adviseOnFreedom(f namedFix, thermostat *ensemble.NoseHoover, types []gayBerneType) {
	gauge := must(thermostat.Temperature())
	stirred := slices.ContainsFunc(s.fixes, func(f namedFix) bool {
		return f.style == "langevin" && strings.Contains(f.words, "angmom") && !strings.Contains(f.words, "angmom no")
	})
	if !gauge.Motions.Rotation || s.dimension == 2 || stirred || slices.Contains(s.warned, "freedom") {
		return
	}
	idle, spinning := s.idleRotations(gauge, byNumber(types))
	// The script may have taken them out, or given them their share of the heat.
	usual := 3 * expr.Truth(gauge.Motions.Translation)
	missing := idle - (gauge.Removed - usual) - spinning/(s.units.Boltzmann*thermostat.Heat.Start)
	if freedom := must(gauge.Freedom()); idle > 0 && missing > max(idle/2, freedom/100) && missing < freedom {
		remedy := fmt.Sprintf("compute_modify %s extra/dof %.0f", s.computeID(gauge), idle+usual)
		if !slices.ContainsFunc(types, func(t gayBerneType) bool { return t.isSphere() || t.feelsTorqueAbout(max(0, uniqueAxis(t.semiAxes))) }) {
			remedy = fmt.Sprintf("compute %s_T5 %s temp/uniaxial; fix_modify %[1]s temp %[1]s_T5", f.id, s.system.Groups.Name(f.group))
			if thermostat.Active() { // the new temperature also goes into the pressure that the fix uses
				remedy += "; " + s.translationalPressure(f)
				if s.computeID(must(thermostat.Pressure())) != f.id+"_press" {
					remedy = fmt.Sprintf("fix_modify %s press %[1]s_press; %s", f.id, remedy)
				}
			}
		}
		s.warnOnce("freedom", "Fix %s (%s) will run about %.0f%% hot: it counts rotations that feel no torque, such as the sixth degree of freedom of a uniaxial particle, its axial spin. Before the run, add: %s",
			f.id, f.style, 100*missing/(freedom-missing), remedy)
	}
}

// idleRotations returns how many of the rotations that a temperature counts feel no torque, and twice their energy.
func (s *Session) idleRotations(gauge *compute.Temperature, types map[int32]gayBerneType) (count, twiceEnergy float64) {
	a := s.system.Atoms
	sums := s.system.SumOver(gauge.Group, func(i int) (sum geom.Vec3) {
		t, known := types[a.Type.Read()[i]]
		leftOut := gauge.Motions.SpinAxis - 1
		if gauge.Motions.SpinAxis == compute.AxisFromShape {
			leftOut = (uniqueAxis(t.semiAxes) + 3) % 3
		}
		for axis := range 3 {
			if known && axis != leftOut && !t.feelsTorqueAbout(axis) {
				var along geom.Vec3
				along[axis] = 1
				spin, radius := a.Quat.Read()[i].Rotate(along).Dot(a.AngMom.Read()[i]), t.semiAxes[(axis+1)%3]
				sum = sum.Add(geom.Vec3{1, spin * spin / (0.4 * a.Mass.Read()[i] * radius * radius)})
			}
		}
		return sum
	})
	return sums[0], sums[1] * s.units.KineticToEnergy
}

func (s *Session) computeID(c compute.Compute) string {
	for id, known := range s.scope.Computes {
		if known == c {
			return id
		}
	}
	return ""
}
