package external

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/kernel"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
)

func wallStyles() []fix.Style {
	keywords := script.Keywords{
		{"xlo|xhi|ylo|yhi|zlo|zhi PLACE ...", "", "a FACE, with the values of its wall"},
		lookup.UnitsManual(),
		{"pbc yes|no", "no", "allows a wall across a periodic axis"},
		{"fld no", "no", script.NoEffect},
	}
	return []fix.Style{{
		Syntax:  "wall/lj93|wall/lj126|wall/lj1043|wall/harmonic FACE PLACE EPSILON SIGMA CUTOFF [FACE ...]...",
		Example: "wall/lj93 zlo -2 1 1 2.5 units box pbc yes", Keywords: keywords, New: newWalls,
		Help: `PLACE may be 'EDGE'. It, EPSILON and SIGMA may be equal-style variables. The scalar is the energy, and
the vector the force on each wall. A particle on or behind a wall is an error.`,
	}, {
		Syntax: "wall/morse FACE PLACE DEPTH ALPHA R0 CUTOFF [FACE ...]...", Help: "As 'wall/lj93'.",
		Example: "wall/morse zlo -2 1 2 1 2.5 units box pbc yes", Keywords: keywords, New: newWalls,
	}, {
		Syntax: "wall/reflect FACE PLACE [FACE PLACE]...", Example: "wall/reflect zlo EDGE zhi EDGE", New: newMirrors,
		Help:     "Mirrors the particles that cross a wall. PLACE may be 'EDGE' or an equal-style variable.",
		Keywords: keywords[:2],
	}}
}

// wallKinds names the potentials, in the order of wall_potential.h.
func wallKinds() []string { return []string{"lj93", "lj126", "lj1043", "harmonic", "morse"} }

// face is a flat wall across an axis.
type face struct {
	name          string
	axis          int
	inward, scale float64    // 1 for a lower wall and -1 for an upper one; the unit of its place
	inputs        fix.Inputs // its place and, unless it reflects, its epsilon, alpha, sigma and cutoff
}

// readFaces reads to the end, and also returns the inputs of all. Mirrors have no potential to read.
func readFaces(d fix.Definition, readPotential func() fix.Inputs) (faces []*face, all fix.Inputs) {
	var scale geom.Vec3
	box, periodic := &d.System.Box, false
	readers := script.Readers{"units": d.UnitsKeyword(&scale)}
	if readPotential != nil {
		readers["pbc"], readers["fld"] = d.Switch(&periodic), func() { d.Choice("no") }
	}
	for k, name := range []string{"xlo", "xhi", "ylo", "yhi", "zlo", "zhi"} {
		f := &face{name: name, axis: k / 2, inward: float64(1 - 2*(k%2))}
		readers[name] = func() {
			switch {
			case f.inputs != nil:
				script.Refuse("the %s wall is given twice", name)
			case d.Accept("EDGE"):
				f.inputs, f.scale = fix.Inputs{{Constant: [2]geom.Vec3{box.Lo, box.Hi}[k%2][f.axis]}}, 1
			default:
				f.inputs = fix.ReadInputs(d, 1)
			}
			if readPotential != nil {
				f.inputs = append(f.inputs, readPotential()...)
			}
			faces, all = append(faces, f), append(all, f.inputs...)
		}
	}
	d.Keywords(readers)
	if faces == nil {
		script.Refuse("no wall is given. The syntax is: %s", d.Manual.Syntax)
	}
	for _, f := range faces {
		switch {
		case f.axis >= d.Dimension:
			script.Refuse("a 2d simulation cannot have a %s wall", f.name)
		case box.IsPeriodic(f.axis) && !periodic:
			script.Refuse("the %s wall lies across a periodic axis", f.name)
		case f.scale == 0:
			f.scale = scale[f.axis]
		}
	}
	return faces, all
}

func newMirrors(d fix.Definition) fix.Fix {
	s, k := d.System, kernelsOn(d.Memory.Device)
	faces, inputs := readFaces(d, nil)
	return fix.Fix{
		Prepare: inputs.Check,
		AfterDrift: func(step fix.Step) {
			for _, f := range faces {
				place, p := f.scale*f.inputs[0].Value(), s.Atoms.OnDevice()
				k.reflect(s.Atoms.Len(), s.In(d.Group), p.X, p.V, f.axis, f.inward, place, step.Status)
			}
		},
		Traits: fix.Traits{NeedsHost: inputs.NeedsHost},
	}
}

// walls are those with a potential.
type walls struct {
	fix.Definition
	kind    int
	faces   []*face
	places  []float64 // on the last step that was queued
	sums    []*kernel.Sums
	adds    fix.Contribution
	kernels kernels
}

func newWalls(d fix.Definition) fix.Fix {
	kind := slices.Index(wallKinds(), strings.TrimPrefix(d.Style, "wall/"))
	faces, inputs := readFaces(d, func() fix.Inputs {
		if kind == wallMorse {
			return append(fix.ReadInputs(d, 3), fix.Input{Constant: d.Positive()})
		}
		return fix.Inputs{fix.ReadInput(d), {}, fix.ReadInput(d), {Constant: d.Positive()}}
	})
	w := &walls{Definition: d, kind: kind, faces: faces, kernels: kernelsOn(d.Memory.Device)}
	for range faces {
		w.places, w.sums = append(w.places, 0), append(w.sums, d.Memory.Sums(d.Comm))
	}
	return fix.Fix{
		Prepare: inputs.Check, AfterForces: w.push, Explain: w.explain,
		Traits: fix.Traits{NeedsHost: inputs.NeedsHost, InMinimization: true},
		Output: fix.Values(w.totals).Output(true, len(faces)), Modify: w.adds.Modify,
	}
}

func (w *walls) push(step fix.Step) {
	s := w.System
	for k, f := range w.faces {
		v, p := f.inputs.Values(), s.Atoms.OnDevice()
		for n, in := range f.inputs[1:] {
			if in.Name != "" && v[1+n] < 0 {
				script.Refuse("variable %s gives the %s wall the negative parameter %g", in.Name, f.name, v[1+n])
			}
		}
		w.places[k] = f.scale * v[0]
		w.kernels.flatWall(s.Atoms.Len(), w.sums[k].When(step.Seen), s.In(w.Group), step.Step, p.X, p.Force,
			f.axis, f.inward, w.places[k], wallArgs{w.kind, v[1], v[2], v[3], v[4]}, w.adds.Tally(s, step))
	}
	if step.SetUp {
		script.Check(w.explain())
	}
}

// explain fails if a particle is on or behind a wall. The kernel halts on that with a force that is not finite.
func (w *walls) explain() (err error) {
	x := w.System.Atoms.X.Read()
	for k, f := range w.faces {
		for i := range w.System.Members(w.Group) {
			if at := x[i][f.axis]; err == nil && f.inward*(at-w.places[k]) <= 0 {
				err = fmt.Errorf("particle %d, at %g, is on or behind the %s wall of fix %s, at %g",
					w.System.Atoms.ID.Read()[i], at, f.name, w.Style, w.places[k])
			}
		}
	}
	if err := w.Comm.Agree(err); err != nil {
		return script.FromState{Cause: err}
	}
	return nil
}

// totals are the energy, and the force on each wall.
func (w *walls) totals() []float64 {
	all := []float64{0}
	for _, sums := range w.sums {
		own := script.Must(sums.Read(2))
		all[0] += own[0]
		all = append(all, own[1])
	}
	return all
}
