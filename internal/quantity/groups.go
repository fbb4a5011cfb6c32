package quantity

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/expr"
	"github.com/lmp-go/lmp-go/internal/formula"
	"github.com/lmp-go/lmp-go/internal/system"
)

// Chosen is 1 for the particles of a group that lie in a region, and 0 for the others. The region may be empty.
func (s *Scope) Chosen(group system.Group, region string) (expr.Value, error) {
	chosen := formula.InGroup(s.System, group)
	if region == "" {
		return chosen, nil
	}
	if s.Session == nil {
		return chosen, errors.New("regions are not known to formulas yet")
	}
	inside, err := s.Session.InRegion(region)
	if err != nil {
		return chosen, err
	}
	if s.regionEpoch != s.Variables.Epoch() { // a region may have been redefined
		for _, source := range s.regions {
			source.Close()
		}
		s.regions, s.regionEpoch = map[string]*system.Source{}, s.Variables.Epoch()
	}
	if s.regions[region] == nil {
		s.regions[region] = s.Session.RegionOnDevice(region)
	}
	return formula.Where(chosen, formula.Either(inside, s.regions[region]), 0), nil
}

func (s *Scope) chosenByName(group string, region ...string) (expr.Value, error) {
	if s.System == nil {
		return expr.Value{}, errNoBox
	}
	bit, err := s.System.Groups.Find(group)
	if err != nil {
		return expr.Value{}, err
	}
	return s.Chosen(bit, strings.Join(region, ""))
}

func (n names) groupFunction(name string) function {
	var components []string
	switch name {
	case "gmask", "rmask", "grmask":
		return function{len(name) - 4, len(name) - 4, func(args []string) (expr.Value, error) {
			if name == "rmask" {
				args = []string{"all", args[0]}
			}
			chosen, err := n.chosenByName(args[0], args[1:]...)
			return chosen.ForAtoms(), err
		}}
	case "count", "mass", "charge", "ke", "gyration":
	case "xcm", "vcm", "fcm", "angmom", "torque", "omega":
		components = []string{"x", "y", "z"}
	case "bound":
		components = []string{"xmin", "ymin", "zmin", "xmax", "ymax", "zmax"}
	case "inertia":
		components = []string{"xx", "yy", "zz", "xy", "xz", "yz"}
	default:
		return function{}
	}
	count := 1 + min(1, len(components))
	return function{count, count + 1, func(args []string) (expr.Value, error) {
		k := 0
		if components != nil {
			if k = slices.Index(components, args[1]); k < 0 {
				return expr.Value{}, fmt.Errorf("%q is not one of %s", args[1], strings.Join(components, ", "))
			}
		}
		chosen, err := n.chosenByName(args[0], args[count:]...)
		if err != nil {
			return chosen, err
		}
		return number(selection{n.Machine(), chosen}.measure(name, k))
	}}
}

// selection is the particles that a group function measures.
type selection struct {
	*formula.Machine
	chosen expr.Value
}

func (s *Scope) everything() selection { return selection{s.Machine(), expr.Value{Number: 1}} }

func (g selection) sum(text string) (float64, error) {
	sums, err := g.Sums(g.chosen, compute.Formula(g.System, text))
	return sums[0], err
}

func (g selection) most(text string, least float64) (float64, error) {
	maxima, err := g.Maxima(g.chosen, least, compute.Formula(g.System, text))
	return maxima[0], err
}

func (g selection) measure(name string, k int) (float64, error) {
	axis := "xyz"[k%3 : k%3+1]
	switch name {
	case "count":
		if !g.chosen.IsPerAtom() {
			return float64(g.System.Count), nil
		}
		return g.sum("1")
	case "mass":
		return g.sum("mass")
	case "charge":
		if _, err := compute.FindAttribute(g.System, "q"); err != nil {
			return 0, err
		}
		return g.sum("q")
	case "ke":
		twice, err := g.sum("mass*(vx^2+vy^2+vz^2)")
		return twice / 2 * g.System.Units.KineticToEnergy, err
	case "fcm":
		return g.sum("f" + axis)
	case "xcm", "vcm":
		mean, err := compute.MassMean(g.Machine, g.chosen, compute.Formula(g.System, map[string]string{"xcm": axis + "u", "vcm": "v" + axis}[name]))
		return mean[0], err
	case "bound":
		if k >= 3 {
			return g.most(axis, -1e20)
		}
		negated, err := g.most("-"+axis, -1e20)
		return -negated, err
	case "angmom", "torque":
		moment, err := g.moment(name)
		return moment[k], err
	}
	return g.measureShape(name, k)
}

// moment is the angmom or the torque about the centre of mass, with that of ellipsoids about their own.
func (g selection) moment(name string) (geom.Vec3, error) {
	vector, own := "mass*v#", "angmom#"
	if name == "torque" {
		vector, own = "f#", "tq#"
	}
	if !g.System.Atoms.HasEllipsoids() {
		own = "0"
	}
	r, err := compute.Offsets(g.Machine, g.chosen)
	if err != nil {
		return geom.Vec3{}, err
	}
	v, terms := compute.ForAxes(g.System, vector), make([]expr.Value, 3)
	for k := range terms {
		terms[k] = expr.Build("a*b-c*d+e", r[(k+1)%3], v[(k+2)%3], r[(k+2)%3], v[(k+1)%3], compute.ForAxes(g.System, own)[k])
	}
	sums, err := g.Sums(g.chosen, terms...)
	return geom.Vec3(sums), err
}

func (g selection) measureShape(name string, k int) (float64, error) {
	m, err := compute.SecondMoments(g.Machine, g.chosen)
	if err != nil || m[6] == 0 {
		return 0, err
	}
	if name == "gyration" {
		return math.Sqrt((m[0] + m[1] + m[2]) / m[6]), nil
	}
	if g.System.Atoms.HasEllipsoids() {
		own, err := compute.OwnSecondMoments(g.Machine, g.chosen)
		if err != nil {
			return 0, err
		}
		floats.Add(m[:6], own)
	}
	spread := m[0] + m[1] + m[2]
	inertia := []float64{m[1] + m[2], m[0] + m[2], m[0] + m[1], -m[3], -m[4], -m[5]}
	switch {
	case name == "inertia":
		return inertia[k], nil
	case spread == 0:
		return 0, nil
	}
	angmom, err := g.moment("angmom")
	rows := [3]geom.Vec3{{inertia[0], inertia[3], inertia[4]}, {inertia[3], inertia[1], inertia[5]}, {inertia[4], inertia[5], inertia[2]}}
	cofactors := rows[(k+1)%3].Cross(rows[(k+2)%3])
	if determinant := rows[k].Dot(cofactors); determinant > 1e-12*spread*spread*spread {
		return cofactors.Dot(angmom) / determinant, err
	}
	return angmom[k] / spread, err // the particles lie on a line
}
