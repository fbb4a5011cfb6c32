package setup

import (
	"math"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/setup/build"
	"github.com/lmp-go/lmp-go/internal/support/random"
)

func displaceAtomsCommand() lookup.Command {
	return lookup.Command{
		Syntax: "displace_atoms GROUP STYLE ARGS", Example: "all move 0.1 0 0", Run: displaceAtoms,
		Help: `Styles: 'move DX DY DZ' (each a number or 'v_name'), 'ramp DIM DLO DHI DIM CLO CHI',
'random DX DY DZ SEED', and 'rotate PX PY PZ RX RY RZ DEGREES', which turns ellipsoids too.`,
		Keywords: script.Keywords{lookup.UnitsManual()},
	}
}

func displaceAtoms(a lookup.Args) {
	sys, group, style := a.System, a.NextGroup(), a.Choice("move", "ramp", "random", "rotate")
	a, scale := beforeUnits(a)
	x, move := sys.Atoms.X.Edit(), func(int) {}
	switch style {
	case "move": // axis by axis, so a variable sees the moves along earlier axes
		for axis := range scale {
			distance := perAtom(a)
			for i := range sys.Members(group) {
				x[i][axis] += float64(scale[axis] * distance(i))
			}
			sys.Atoms.X.Edit()
		}
	case "ramp":
		axis := a.Axis()
		distance := readRamp(a, scale[axis], scale)
		move = func(i int) { x[i][axis] += distance(x[i]) }
	case "random":
		reach, seed := a.Vector().Mul(scale).Scale(2), a.Seed()
		move = func(i int) {
			stream := random.At(seed, x[i])
			drawn := geom.Vec3{stream.Uniform() - 0.5, stream.Uniform() - 0.5, stream.Uniform() - 0.5}
			x[i] = x[i].Add(reach.Mul(drawn))
		}
	case "rotate":
		move = readRotation(a, scale)
	}
	a.End()
	for i := range sys.Members(group) {
		move(i)
	}
	build.Wrap(sys)
}

func readRotation(a lookup.Args, scale geom.Vec3) func(i int) {
	centre, axis, atoms := a.Vector().Mul(scale), a.Vector(), a.System.Atoms
	if !canTurnAbout(axis, a.Dimension) {
		script.Refuse(badAxis)
	}
	turn, unwrapped := geom.AxisAngle(axis, a.Float()*math.Pi/180), a.System.Unwrapped()
	return func(i int) {
		x := centre.Add(turn.Rotate(unwrapped(i).Sub(centre)))
		clear(x[a.Dimension:])
		atoms.X.Edit()[i], atoms.Image.Edit()[i] = x, geom.Image{}
		if atoms.HasEllipsoids() && atoms.Shape.Read()[i] != (geom.Vec3{}) {
			atoms.Quat.Edit()[i] = turn.Mul(atoms.Quat.Read()[i])
		}
	}
}
