package external

import (
	"fmt"
	"math"

	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/script"
)

func regionWallStyle() fix.Style {
	return fix.Style{
		Syntax:  "wall/region REGION lj93|lj126|lj1043|harmonic|morse EPSILON [ALPHA] SIGMA CUTOFF",
		Example: "wall/region slab harmonic 1 1 0.5", New: newRegionWall,
		Help: `The region's surface keeps the group within it. Only 'morse' has an ALPHA. The region may move, but not
hold an 'ellipsoid'. Gives the energy, and the force on the wall. A particle that gets out is an error at the next
output.`,
	}
}

func newRegionWall(d fix.Definition) fix.Fix {
	region, wall := d.NextRegion(), wallArgs{wallKind: d.Index(wallKinds()...), wallEpsilon: d.Float()}
	if wall.wallKind == wallMorse {
		wall.wallAlpha = d.Float()
	}
	wall.wallSigma, wall.wallCutoff = d.Float(), d.Positive()
	d.End()
	if region.HasEllipsoid() {
		script.Refuse("a region of style ellipsoid is unsupported as a wall")
	}
	s, k, sums, stray := d.System, kernelsOn(d.Memory.Device), d.Memory.Sums(d.Comm), d.Memory.Ints()
	table := region.Table(s, d.Memory)
	var adds fix.Contribution
	return fix.Fix{
		Prepare: func() { stray.Set([]int32{0}) },
		AfterForces: func(step fix.Step) {
			now, n, p := script.Must(table()), s.Atoms.Len(), s.Atoms.OnDevice()
			k.pushFromRegion(n, s.In(d.Group), now, wall, p.X, p.ID, p.Force, stray, adds.Tally(s, step), step.Status)
			if step.Seen {
				k.sumRegionPushes(n, sums, s.In(d.Group), now, wall, p.X)
				ids, err := stray.Read(1)
				refuseStray(d.Comm.Largest(int64(ids[0])))
				script.Check(err)
			}
		},
		Traits: fix.Traits{NeedsHost: region.Varies, InMinimization: true},
		Output: fix.First(4, sums).Output(true, 3), Modify: adds.Modify,
	}
}

// refuseStray takes zero for none, and the largest int32 for any ID from there on.
func refuseStray(id int64) {
	if id == 0 {
		return
	}
	name := fmt.Sprint("particle ", id)
	if id == math.MaxInt32 {
		name = "a particle"
	}
	script.Check(script.FromState{
		Cause: fmt.Errorf("%s has been on or outside the surface of the region of fix wall/region", name)})
}
