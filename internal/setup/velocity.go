package setup

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/compute/thermo"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/support/parallel"
	"github.com/lmp-go/lmp-go/internal/support/random"
)

func velocityCommand() lookup.Command {
	return lookup.Command{
		Syntax: "velocity GROUP STYLE ARGS", Example: "all create 1.0 87287 loop geom", Run: setVelocity,
		Help: `Styles: 'create T SEED', 'set VX VY VZ' (each a number, 'NULL' or 'v_name'), 'scale T',
'ramp VDIM VLO VHI DIM CLO CHI' and 'zero linear|angular'.
Every 'loop' gives the velocities of LAMMPS on one rank, on any number of ranks.`,
		Keywords: script.Keywords{
			{"dist uniform|gaussian", "uniform", "what 'create' draws from"},
			{"loop all|local|geom", "all", "'geom' seeds each particle by its position; the others go by ID"},
			{"mom yes|no", "yes", "'create' zeroes the momentum"},
			{"rot yes|no", "no", "and the angular momentum"},
			{"sum yes|no", "no", "adds to the old velocities"},
			{"temp ID", "(the group's own)", "the compute that measures T"},
			{"bias yes|no", "no", "leaves that compute's bias alone"},
			lookup.UnitsManual(),
		},
	}
}

// velocitySetter holds the keywords of one velocity command, and the arguments of its style.
type velocitySetter struct {
	lookup.Args
	group                                   system.Group
	gaussian, sum, momentum, rotation, bias bool
	loop, computeID                         string
	scale                                   geom.Vec3
	mass                                    []float64 // zero for virtual sites
}

func setVelocity(a lookup.Args) {
	v := &velocitySetter{Args: a.Over(), group: a.NextGroup(), mass: a.System.InertMasses()}
	style := a.Index("create", "set", "scale", "ramp", "zero")
	for range []int{2, 3, 1, 6, 1}[style] {
		v.Words = append(v.Words, a.Word())
	}
	a.Keywords(script.Readers{
		"dist": func() { v.gaussian = a.Choice("uniform", "gaussian") == "gaussian" },
		"loop": func() { v.loop = a.Choice("all", "local", "geom") },
		"temp": func() { v.computeID = a.Word() },
		"sum":  a.Switch(&v.sum), "mom": a.Switch(&v.momentum), "rot": a.Switch(&v.rotation),
		"bias": a.Switch(&v.bias), "units": a.UnitsKeyword(&v.scale),
	})
	script.Check(a.System.CheckMasses())
	if v.bias && (v.computeID == "" || !v.compute().Biased()) {
		script.Refuse("bias yes needs the temp keyword, with a compute that has a bias")
	}
	[]func(){v.create, v.set, v.scaleTo, v.ramp, v.zero}[style]()
}

func (v *velocitySetter) compute() *thermo.Temperature {
	return script.Must(thermo.TemperatureOf(v.Scope, v.computeID)())
}

func (v *velocitySetter) temperature() float64 {
	if v.computeID == "" {
		return v.plainTemperature()
	}
	return script.Must(v.compute().Scalar())
}

// plainTemperature is that of compute temp.
func (v *velocitySetter) plainTemperature() float64 {
	s := v.System
	velocity, mass := s.Atoms.V.Read(), v.mass
	sums := s.SumOver(v.group, func(i int) geom.Vec3 {
		if mass[i] == 0 && !s.IsPlaced(i) { // a site whose fix is still to come
			return geom.Vec3{}
		}
		return geom.Vec3{mass[i] * velocity[i].Dot(velocity[i]), 1}
	})
	twice, freedom := sums[0], float64(v.Dimension)*(sums[1]-1)-s.Constrained(v.group)
	if freedom <= 0 {
		return 0
	}
	return twice * s.Units.KineticToEnergy / (freedom * s.Units.Boltzmann)
}

// streaming returns the velocities that the bias keyword leaves alone, or nil.
func (v *velocitySetter) streaming() []geom.Vec3 {
	if !v.bias {
		return nil
	}
	return script.Must(v.compute().Streaming())
}

// add gives each of the group a multiple of its velocity in a list, if there is one.
func (v *velocitySetter) add(factor float64, velocities []geom.Vec3) {
	if len(velocities) > 0 {
		present := v.System.Atoms.V.Edit()
		for i := range v.System.Members(v.group) {
			present[i] = present[i].Add(velocities[i].Scale(factor))
		}
	}
}

func (v *velocitySetter) rescale(from, to float64) {
	if from == 0 {
		script.Check(fromState("a temperature of zero cannot be rescaled"))
	}
	velocity := v.System.Atoms.V.Edit()
	for i := range v.System.Members(v.group) {
		velocity[i] = velocity[i].Scale(math.Sqrt(to / from))
	}
}

func (v *velocitySetter) scaleTo() {
	target, present, streaming := v.NonNegative(), v.temperature(), v.streaming()
	v.add(-1, streaming)
	v.rescale(present, target)
	v.add(1, streaming)
}

func (v *velocitySetter) create() {
	target, seed, atoms := v.NonNegative(), v.Seed(), v.System.Atoms
	var old []geom.Vec3
	if v.sum {
		old = slices.Clone(atoms.V.Read())
	}
	streaming := v.streaming()
	v.randomize(seed)
	if v.momentum {
		v.zeroMomentum()
	}
	if v.rotation {
		v.zeroRotation()
	}
	if v.bias { // the new velocities are all thermal, except along axes that do not count
		v.rescale(v.plainTemperature(), target)
		for axis, without := range v.compute().Bias.Without {
			for i := range v.System.Members(v.group) {
				if without {
					atoms.V.Edit()[i][axis] = 0
				}
			}
		}
	} else {
		v.rescale(v.temperature(), target)
	}
	v.add(1, streaming)
	v.add(1, old)
}

func (v *velocitySetter) draw(stream *random.Stream) (drawn geom.Vec3) {
	for axis := range drawn {
		if v.gaussian {
			drawn[axis] = stream.Gaussian()
		} else {
			drawn[axis] = stream.Uniform() - 0.5
		}
	}
	clear(drawn[v.Dimension:])
	return drawn
}

// randomize gives the group velocities in proportion to 1/√m.
func (v *velocitySetter) randomize(seed int) {
	s := v.System
	velocity, mass, groups := s.Atoms.V.Edit(), v.mass, s.Atoms.Groups.Read()
	give := func(i int, drawn geom.Vec3) {
		if groups[i]&int32(v.group) == 0 {
			return
		}
		velocity[i] = geom.Vec3{}
		if mass[i] > 0 {
			velocity[i] = drawn.Scale(1 / math.Sqrt(mass[i]))
		}
	}
	if v.loop == "geom" {
		x := s.Atoms.X.Read()
		parallel.Ranges(len(x), s.Threads, func(_, begin, end int) {
			for i := begin; i < end; i++ {
				stream := random.At(seed, x[i])
				give(i, v.draw(&stream))
			}
		})
		return
	}

	// One stream serves the IDs in turn, so every rank walks all of it.
	if s.LargestID() != s.Count {
		script.Refuse("loop %s needs atom IDs from 1 with no gaps; use loop geom", v.loop)
	}
	stream, ids, rows := random.New(seed), s.Atoms.ID.Read(), s.MemberRows(system.All)
	if v.loop == "local" {
		if v.group != system.All {
			script.Refuse("loop local is unsupported for a group other than all; use loop geom")
		}
		stream.Skip(100)
	}
	slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(ids[a], ids[b]) })
	for id := int64(1); len(rows) > 0; id++ {
		drawn := v.draw(&stream)
		if ids[rows[0]] == id {
			give(int(rows[0]), drawn)
			rows = rows[1:]
		}
	}
}

func (v *velocitySetter) assign(i, axis int, value float64) {
	if axis >= v.Dimension && value != 0 {
		script.Refuse("a 2d simulation has no velocity along z")
	} else if !isFinite(value) {
		script.Check(notFinite(v.System, i))
	}
	velocity := &v.System.Atoms.V.Edit()[i]
	if v.sum {
		value += velocity[axis]
	}
	velocity[axis] = value
}

func (v *velocitySetter) set() {
	var sources [3]func(int) float64
	for axis := range sources {
		if !v.Accept("NULL") {
			sources[axis] = perAtom(v.Args)
		}
	}
	for i := range v.System.Members(v.group) {
		var values geom.Vec3 // all three first, since a variable may read the old velocity
		for axis, source := range sources {
			if source != nil {
				values[axis] = source(i) * v.scale[axis]
			}
		}
		for axis, source := range sources {
			if source != nil {
				v.assign(i, axis, values[axis])
			}
		}
	}
}

func (v *velocitySetter) ramp() {
	component := v.Index("vx", "vy", "vz")
	speed := readRamp(v.Args, v.scale[component], v.scale)
	for i := range v.System.Members(v.group) {
		v.assign(i, component, speed(v.System.Atoms.X.Read()[i]))
	}
}

func (v *velocitySetter) zero() {
	if v.Choice("linear", "angular") == "linear" {
		v.zeroMomentum()
	} else {
		v.zeroRotation()
	}
}

func (v *velocitySetter) mean(value func(i int) geom.Vec3) geom.Vec3 {
	total := v.System.SumOver(v.group, func(i int) geom.Vec3 { return geom.Vec3{v.mass[i]} })[0]
	sum := v.System.SumOver(v.group, func(i int) geom.Vec3 { return value(i).Scale(v.mass[i]) })
	return sum.Scale(1 / cmp.Or(total, 1))
}

func (v *velocitySetter) subtract(motion func(i int) geom.Vec3) {
	velocity := v.System.Atoms.V.Edit()
	for i := range v.System.Members(v.group) {
		if v.mass[i] > 0 {
			velocity[i] = velocity[i].Sub(motion(i))
		}
	}
}

func (v *velocitySetter) zeroMomentum() {
	velocity := v.System.Atoms.V.Read()
	drift := v.mean(func(i int) geom.Vec3 { return velocity[i] })
	v.subtract(func(int) geom.Vec3 { return drift })
}

// zeroRotation removes the rigid rotation about the centre of mass.
func (v *velocitySetter) zeroRotation() {
	velocity, x := v.System.Atoms.V.Read(), v.System.Unwrapped()
	centre := v.mean(x)
	arm := func(i int) geom.Vec3 { return x(i).Sub(centre) }
	momentum := v.mean(func(i int) geom.Vec3 { return arm(i).Cross(velocity[i]) })
	inertia := mat.NewDense(3, 3, nil)
	for axis, unit := range []geom.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} {
		row := v.mean(func(i int) geom.Vec3 { return arm(i).Cross(unit.Cross(arm(i))) })
		inertia.SetRow(axis, row[:])
	}
	// Particles on a line have a singular inertia, and no rotation about that line.
	var svd mat.SVD
	var omega geom.Vec3
	factorized := svd.Factorize(inertia, mat.SVDFull)
	if factorized && svd.Rank(1e-12) > 0 {
		svd.SolveVecTo(mat.NewVecDense(3, omega[:]), mat.NewVecDense(3, momentum[:]), svd.Rank(1e-12))
	}
	v.subtract(func(i int) geom.Vec3 { return omega.Cross(arm(i)) })
}
