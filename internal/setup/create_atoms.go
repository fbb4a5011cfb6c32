package setup

import (
	"fmt"
	"slices"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/lookup"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/setup/build"
	"github.com/lmp-go/lmp-go/internal/setup/region"
)

func createAtomsCommand() lookup.Command {
	return lookup.Command{
		Syntax:  "create_atoms TYPE box|region ID|single X Y Z|random N SEED REGION|NULL",
		Example: "1 random 10 4321 NULL overlap 0.9", Run: createAtoms,
		Help: `IDs are those of LAMMPS on one rank, on any number of ranks.
'ratio' and 'subset' pick other sites than LAMMPS.`,
		Keywords: script.Keywords{
			{"basis SITE TYPE", "", "another type for a site of the lattice's cell"},
			{"ratio FRACTION SEED", "(all)", "fills a share of the lattice's sites"},
			{"subset N SEED", "(all)", "fills so many of them"},
			{"remap yes|no", "no", "wraps a 'single' particle into the box"},
			{"overlap DISTANCE", "", "keeps 'random' particles so far from any other"},
			{"maxtry N", "1000", "the tries for each 'random' particle"},
			{"var NAME", "", "leaves out the places where this variable is zero"},
			{"set x|y|z NAME", "", "an internal variable that gives 'var' the place"},
			lookup.UnitsManual(),
		},
	}
}

// creation is one create_atoms command. Every style uses the type, region and test of the Scatter.
type creation struct {
	lookup.Args
	build.Scatter
	style         string
	single, scale geom.Vec3
	types         []int32 // by basis site
	remap         bool
	wanted        portion
	pickSeed      int
}

func createAtoms(a lookup.Args) {
	far := geom.Vec3{region.Far, region.Far, region.Far}
	c := creation{Args: a, Scatter: build.Scatter{Type: a.AtomType(), Region: region.Block(far.Scale(-1), far)}}
	c.style = a.Choice("box", "region", "single", "random")
	switch c.style {
	case "region":
		c.Region = presentRegion(a)
	case "single":
		c.single = a.Vector()
	case "random":
		c.Count, c.Seed = a.AtLeast(0), a.Seed()
		if !a.Accept("NULL") {
			c.Region = presentRegion(a)
		}
	}
	c.readKeywords()
	sites := c.sites()
	if c.Allowed != nil && c.style != "random" {
		sites = build.Filter(a.System, sites, c.Allowed)
	}
	if c.pickSeed != 0 {
		first, count := build.Before(a.Comm, len(sites)), c.wanted.of(a.Comm.Total(len(sites)))
		sites = build.Pick(a.Comm, sites, func(k int) int64 { return first + int64(k) }, count, c.pickSeed)
	}
	created := build.Add(a.System, sites)
	a.Log.Printf("Created %d atoms\n", created)
	if created < int64(c.Count) {
		a.Log.Warn("only %d of %d atoms found a place in the region", created, c.Count)
	}
}

func (c *creation) readKeywords() {
	c.types = slices.Repeat([]int32{c.Type}, len(c.Lattice.Basis))
	test, coordinates := "", [3]string{}
	only := func(allowed bool, styles string) {
		if !allowed {
			script.Refuse("that keyword is only for %s", styles)
		}
	}
	pick := func(isFraction bool) {
		only(c.style == "box" || c.style == "region", "the styles box and region")
		c.wanted, c.pickSeed = readPortion(c.Args, isFraction), c.Args.Seed()
	}
	c.Keywords(script.Readers{
		"var":     func() { test = c.Word() },
		"set":     func() { axis := c.Axis(); coordinates[axis] = c.Word() },
		"ratio":   func() { pick(true) },
		"subset":  func() { pick(false) },
		"overlap": func() { only(c.style == "random", "the style random"); c.Apart = c.Positive() },
		"basis":   func() { site := c.IntWithin(1, len(c.types)); c.types[site-1] = c.AtomType() },
		"remap":   c.Switch(&c.remap),
		"maxtry":  func() { c.Tries = c.AtLeast(1) },
		"units":   c.UnitsKeyword(&c.scale),
	})
	if (test != "") != (coordinates != [3]string{}) {
		script.Refuse("the keywords var and set go together")
	} else if test != "" {
		c.Allowed = placeTest(c.Variables, test, coordinates)
	}
}

// placeTest evaluates a variable after putting a position into internal ones.
func placeTest(variables *script.Variables, test string, coordinates [3]string) func(geom.Vec3) bool {
	for _, name := range coordinates {
		if name != "" && variables.Style(name) != "internal" {
			script.Refuse("the variable %s must have the style internal", name)
		}
	}
	return func(x geom.Vec3) bool {
		for axis, name := range coordinates {
			if name != "" {
				script.Check(variables.Define(name, "internal", []string{fmt.Sprint(x[axis])}))
			}
		}
		return script.Must(variables.Scalar(test)) != 0
	}
}

func (c *creation) sites() []build.Site {
	switch c.style {
	case "single":
		x, box := c.single.Mul(c.scale), &c.System.Box
		if box.Dimension == 2 && x[2] != 0 {
			script.Refuse("z must be 0 in a 2d simulation")
		}
		x, crossings := box.Wrap(x, geom.Image{})
		if c.Comm.Rank() != 0 || !box.Holds(x) || !c.remap && crossings != (geom.Image{}) {
			return nil
		}
		return []build.Site{{X: x, Type: c.Type}}
	case "random":
		c.Apart *= c.scale[0]
		return c.Sites(c.System)
	}
	if len(c.types) == 0 {
		script.Refuse("no lattice is defined")
	}
	return build.OnLattice(c.System, &c.Lattice, c.Region, c.types)
}
