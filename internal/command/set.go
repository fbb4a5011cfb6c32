package command

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/random"
	"github.com/lmp-go/lmp-go/internal/system"
)

func setCommands() []command {
	return []command{
		{"set atom|type|mol|group|region WHICH KEYWORD VALUES...", afterBox, set, `Keywords: 'type', 'type/fraction', 'type/ratio', 'type/subset', 'x', 'y', 'z', 'vx', 'vy', 'vz', 'image', 'charge', 'mol', and for ellipsoids
'mass', 'density', 'shape', 'quat', 'quat/random' and 'angmom'. A value that is not random may be an equal-style or atom-style 'v_name'.
'type/ratio' and 'type/subset' pick other particles than LAMMPS, and the same on any number of ranks.`},
	}
}

// perAtom reads a number or a variable.
func (s *Session) perAtom(a *args) func(i int) float64 {
	if name, ok := strings.CutPrefix(a.peek(), "v_"); ok {
		a.word()
		return must(s.interpreter.Variables.Value(name)).ForEach()
	}
	value := a.float()
	return func(int) float64 { return value }
}

// setter changes the chosen particles.
type setter struct {
	*Session
	*args
	rows []int32
}

func set(s *Session, a *args) {
	t := setter{s, a, s.selection(a)}
	for first := true; first || a.more(); first = false {
		keyword := a.word()
		s.log.Printf("  %d settings made for %s\n", s.comm.Total(t.apply(keyword)), keyword)
		if strings.HasPrefix(keyword, "type") {
			s.system.Retyped(t.rows)
		}
	}
}

func (s *Session) selection(a *args) []int32 {
	style := a.choice("atom", "type", "mol", "group", "region")
	if style == "group" {
		return s.system.MemberRows(s.group(a))
	}
	var chosen func(i int) bool
	if style == "region" {
		chosen = s.groupTest(style, a)
	} else {
		attribute, most := "id", int64(math.MaxInt64)
		switch style {
		case "mol":
			attribute = style
		case "type":
			attribute, most = "type", int64(s.system.Atoms.Types())
			s.numbered(system.AtomType, a)
		}
		first, last := a.wildcard(most)
		if style == "atom" && first == last {
			if row, own := s.system.Row(first); own {
				return []int32{int32(row)}
			}
			return nil
		}
		value := must(s.scope.PerAtom(attribute)).Int()
		chosen = func(i int) bool { return value(i) >= first && value(i) <= last }
	}
	return s.rowsWhere(chosen)
}

func (s *Session) rowsWhere(chosen func(i int) bool) []int32 {
	return slices.DeleteFunc(s.system.MemberRows(system.All), func(i int32) bool { return !chosen(int(i)) })
}

// each reads so many values, and calls change for each particle. That returns a complaint, or "".
func (t setter) each(count int, change func(i int, v []float64) string) {
	sources, values := make([]func(int) float64, count), make([]float64, count)
	for k := range sources {
		sources[k] = t.perAtom(t.args)
	}
	var err error
	for _, i := range t.rows {
		complaint := ""
		for k, source := range sources {
			if values[k] = source(int(i)); math.IsNaN(values[k]) || math.IsInf(values[k], 0) {
				complaint = "the value is not finite"
			}
		}
		if complaint == "" {
			complaint = change(int(i), values)
		}
		if complaint != "" {
			err = fmt.Errorf("atom %d: %s", t.system.Atoms.ID.Read()[i], complaint)
			break
		}
	}
	check(t.comm.Agree(err))
}

func unless(ok bool, complaint string) string {
	if ok {
		return ""
	}
	return complaint
}

// apply returns how many of this rank's particles it set.
func (t setter) apply(keyword string) int {
	a, box := t.system.Atoms, &t.system.Box
	switch keyword {
	case "type":
		t.numbered(system.AtomType, t.args)
		t.each(1, func(i int, v []float64) string {
			a.Type.Edit()[i] = int32(min(max(v[0], 1), float64(a.Types())))
			return unless(float64(a.Type.Read()[i]) == math.Trunc(v[0]), "the box has no such type")
		})
	case "type/fraction":
		newType, fraction, seed, count := t.atomType(t.args), t.floatUpTo(1), t.seed(), 0
		for _, i := range t.rows {
			if stream := random.At(seed, a.X.Read()[i]); stream.Uniform() <= fraction {
				a.Type.Edit()[i] = newType
				count++
			}
		}
		return count
	case "type/ratio", "type/subset":
		var wanted portion
		newType := t.atomType(t.args)
		wanted.read(t.args, keyword == "type/ratio")
		picked := t.pickRows(t.rows, wanted, t.seed())
		for _, i := range picked {
			a.Type.Edit()[i] = newType
		}
		return len(picked)
	case "charge":
		must(t.scope.PerAtom("q"))
		t.each(1, func(i int, v []float64) string {
			a.Charge.Edit()[i] = v[0]
			return ""
		})
	case "mol":
		must(t.scope.PerAtom("mol"))
		t.each(1, func(i int, v []float64) string {
			a.Molecule.Edit()[i] = int64(min(v[0], 1<<61))
			return unless(v[0] >= 0, "a molecule ID must not be negative")
		})
	case "x", "y", "z":
		t.each(1, func(i int, v []float64) string {
			a.X.Edit()[i][keyword[0]-'x'] = v[0]
			return ""
		})
	case "vx", "vy", "vz":
		t.each(1, func(i int, v []float64) string {
			a.V.Edit()[i][keyword[1]-'x'] = v[0]
			return ""
		})
	case "image":
		for axis := range 3 {
			if !t.accept("NULL") {
				t.each(1, func(i int, v []float64) string {
					a.Image.Edit()[i][axis] = int32(v[0])
					return unless(v[0] == 0 || box.IsPeriodic(axis), "an image flag must be 0 on an axis that is not periodic")
				})
			}
		}
	default:
		t.applyToEllipsoids(keyword)
	}
	return len(t.rows)
}

func (t setter) applyToEllipsoids(keyword string) {
	a, dimension := t.system.Atoms, t.system.Box.Dimension
	if !slices.Contains([]string{"mass", "density", "shape", "quat", "quat/random", "angmom"}, keyword) {
		refuse("unsupported keyword %q", keyword)
	} else if !a.HasEllipsoids() {
		refuse("%s needs atom_style ellipsoid", keyword)
	}
	turn := func(i int, q geom.Quat) string {
		a.Quat.Edit()[i] = q
		return unless(a.Shape.Read()[i] != geom.Vec3{}, "a point has no quaternion; set its shape first")
	}
	switch keyword {
	case "mass", "density":
		t.each(1, func(i int, v []float64) string {
			if a.Mass.Edit()[i] = v[0]; keyword == "density" {
				a.Mass.Edit()[i] *= system.MassPerDensity(a.Shape.Read()[i])
			}
			return unless(v[0] > 0, "a mass or density must be positive")
		})
	case "shape":
		t.each(3, func(i int, v []float64) string {
			if a.Shape.Edit()[i] = geom.Vec3(v).Scale(0.5); geom.Vec3(v) == (geom.Vec3{}) {
				a.Quat.Edit()[i] = geom.Identity()
				return ""
			}
			return unless(slices.Min(v) > 0, "the diameters must all be positive, or all zero for a point")
		})
	case "quat":
		t.each(4, func(i int, v []float64) string {
			if axis := geom.Vec3(v); axis.Norm() == 0 || dimension == 2 && (axis[0] != 0 || axis[1] != 0) {
				return "the axis must not be zero, and in 2d must lie along z"
			}
			// LAMMPS normalizes the quaternion and not the axis, so the axis's length changes the angle.
			sin, cos := math.Sincos(v[3] * math.Pi / 360)
			return turn(i, geom.Quat{cos, v[0] * sin, v[1] * sin, v[2] * sin}.Normalized())
		})
	case "quat/random":
		seed := t.seed()
		t.each(0, func(i int, _ []float64) string {
			stream := random.At(seed, a.X.Read()[i])
			return turn(i, stream.Rotation(dimension))
		})
	case "angmom":
		t.each(3, func(i int, v []float64) string {
			a.AngMom.Edit()[i] = geom.Vec3(v)
			return ""
		})
	}
}
