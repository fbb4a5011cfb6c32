package command

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/internal/build"
	"github.com/lmp-go/lmp-go/internal/domain"
	"github.com/lmp-go/lmp-go/internal/region"
	"github.com/lmp-go/lmp-go/internal/system"
)

// mostTypes keeps the tables for each pair of types under a gigabyte.
const mostTypes = 2000

func creationCommands() []command {
	return slices.Concat(deletionCommands(), displaceCommands(), changeBoxCommands(), []command{
		{"create_box TYPES REGION [bond/types N] [angle/types N] [dihedral/types N] [extra/KIND/per/atom N]", beforeBox, createBox, `Makes the box around a region, for up to 2000 types, and opens the device. A prism makes it triclinic.`},
		{"create_atoms TYPE box|region ID|single X Y Z|random N SEED REGION|NULL [KEYWORD VALUES]...", afterBox, createAtoms,
			`Keywords: 'basis SITE TYPE', 'remap yes|no', 'overlap DISTANCE', 'maxtry N', 'ratio FRACTION SEED', 'subset N SEED', 'var NAME' with 'set x|y|z NAME', 'units lattice|box'.
IDs are those of LAMMPS on one rank, on any number of ranks. 'ratio' and 'subset' pick other sites than LAMMPS.`},
		{"replicate NX NY NZ [bbox]", afterBox, replicate, `Repeats the system along each axis. 'bbox' has no effect.`},
		{"mass TYPES MASS", afterBox, mass, `For 'atom_style atomic'. Ellipsoids take their masses from 'set' or a data file.`},
	})
}

func checkBox(box *geom.Box) {
	if l := box.Lengths(); min(l[0], l[1], l[2]) <= 0 || max(l[0], l[1], l[2]) >= region.Far {
		refuse("the box must have a positive, finite length along each axis")
	}
	if box.Dimension == 2 && (!box.IsPeriodic(2) || box.Lo[2] > 0 || box.Hi[2] <= 0 || box.Tilt[1] != 0 || box.Tilt[2] != 0) {
		refuse("a 2d box must be periodic in z, with z = 0 inside it, and with no xz or yz tilt")
	}
}

// makeBox takes the box's bounds and tilt. Its faces and dimension are the script's.
func (s *Session) makeBox(box geom.Box, types int) {
	box.Faces, box.Dimension = s.faces, s.dimension
	checkBox(&box)
	s.openDevices()
	s.system = &system.System{Comm: s.comm, Disk: s.options.Disk, Threads: s.request.Place.Threads, Units: s.units, Box: box.Created(), Clock: s.scope.Clock,
		Atoms: atom.NewStore(s.devices[0], types, s.ellipsoids), TypeMass: make([]float64, types), IsSite: map[string]func(int) bool{}}
	s.scope.System = s.system
	s.addStyleFields()
	s.addThermoComputes()
	s.describeBox()
}

func (s *Session) grid() domain.Grid {
	return must(domain.ChooseGrid(s.processors, s.comm.Size(), &s.system.Box))
}

func (s *Session) describeBox() {
	box, grid, kind, tilt := &s.system.Box, s.grid(), "orthogonal", ""
	triple := func(v geom.Vec3) string { return fmt.Sprintf("(%.8g %.8g %.8g)", v[0], v[1], v[2]) }
	if box.Triclinic {
		kind, tilt = "triclinic", " with tilt "+triple(box.Tilt)
	}
	s.log.Printf("  %s box = %s to %s%s\n  %d by %d by %d MPI processor grid\n", kind, triple(box.Lo), triple(box.Hi), tilt, grid[0], grid[1], grid[2])
}

func createBox(s *Session, a *args) {
	types, r := a.intWithin(1, mostTypes), s.region(a.word())
	var linkTypes [3]int
	if a.keywords(linkKeywords(a, map[string]func(){}, "", &linkTypes)); !r.Bounded {
		refuse("the region has no bounds")
	}
	s.makeBox(*cmp.Or(r.Cell, &geom.Box{Lo: r.Lo, Hi: r.Hi}), types)
	s.system.LinkTypes = linkTypes
}

func createAtoms(s *Session, a *args) {
	sys := s.system
	everywhere := region.Block(geom.Vec3{-region.Far, -region.Far, -region.Far}, geom.Vec3{region.Far, region.Far, region.Far})
	scatter := build.Scatter{Type: s.atomType(a), Region: everywhere, Tries: 1000}
	var single, scale geom.Vec3
	style := a.choice("box", "region", "single", "random")
	switch style {
	case "region":
		scatter.Region = s.region(a.word())
	case "single":
		single = a.vector()
	case "random":
		if scatter.Count, scatter.Seed = a.atLeast(0), a.seed(); !a.accept("NULL") {
			scatter.Region = s.region(a.word())
		}
	}
	types, remap := slices.Repeat([]int32{scatter.Type}, len(s.lattice.Basis)), false
	var wanted portion
	pickSeed, test, coordinates := 0, "", [3]string{}
	only := func(allowed bool, styles string) {
		if !allowed {
			refuse("that keyword is only for %s", styles)
		}
	}
	pick := func(isFraction bool) {
		only(style == "box" || style == "region", "the styles box and region")
		wanted.read(a, isFraction)
		pickSeed = a.seed()
	}
	a.keywords(map[string]func(){
		"var":     func() { test = a.word() },
		"set":     func() { axis := a.axis(); coordinates[axis] = a.word() },
		"ratio":   func() { pick(true) },
		"subset":  func() { pick(false) },
		"overlap": func() { only(style == "random", "the style random"); scatter.Apart = a.positive() },
		"basis":   func() { site := a.intWithin(1, len(types)); types[site-1] = s.atomType(a) },
		"remap":   func() { remap = a.flag() },
		"maxtry":  func() { scatter.Tries = a.atLeast(1) },
		"units":   s.unitsKeyword(a, &scale),
	})
	if (test != "") != (coordinates != [3]string{}) {
		refuse("the keywords var and set go together")
	} else if test != "" {
		scatter.Allowed = s.placeTest(test, coordinates)
	}
	var sites []build.Site
	switch style {
	case "single":
		sites = s.singleSite(build.Site{X: single.Mul(scale), Type: scatter.Type}, remap)
	case "random":
		scatter.Apart *= scale[0]
		sites = must(scatter.Sites(sys))
	default:
		if len(types) == 0 {
			refuse("no lattice is defined")
		}
		sites = must(build.OnLattice(sys, &s.lattice, scatter.Region, types))
	}
	if test != "" && style != "random" {
		sites = build.Filter(sys, sites, scatter.Allowed)
	}
	if pickSeed != 0 {
		first := build.Before(s.comm, len(sites))
		sites = build.Pick(s.comm, sites, func(k int) int64 { return first + int64(k) }, wanted.of(s.comm.Total(len(sites))), pickSeed)
	}
	created := build.Add(sys, sites)
	if s.log.Printf("Created %d atoms\n", created); created < int64(scatter.Count) {
		s.log.Warn("only %d of %d atoms found a place in the region", created, scatter.Count)
	}
}

// placeTest evaluates a variable after putting a position into internal ones.
func (s *Session) placeTest(test string, coordinates [3]string) func(geom.Vec3) bool {
	variables := &s.interpreter.Variables
	for _, name := range coordinates {
		if name != "" && variables.Style(name) != "internal" {
			refuse("the variable %s must have the style internal", name)
		}
	}
	return func(x geom.Vec3) bool {
		for axis, name := range coordinates {
			if name != "" {
				check(variables.Define(name, "internal", []string{fmt.Sprint(x[axis])}))
			}
		}
		return must(variables.Scalar(test)) != 0
	}
}

func (s *Session) singleSite(site build.Site, remap bool) []build.Site {
	box := &s.system.Box
	if box.Dimension == 2 && site.X[2] != 0 {
		refuse("z must be 0 in a 2d simulation")
	}
	wrapped, crossings := box.Wrap(site.X, geom.Image{})
	if site.X = wrapped; s.comm.Rank() != 0 || !box.Holds(wrapped) || !remap && crossings != (geom.Image{}) {
		return nil
	}
	return []build.Site{site}
}

func replicate(s *Session, a *args) {
	copies := [3]int{a.atLeast(1), a.atLeast(1), a.atLeast(1)}
	a.accept("bbox")
	if a.end(); s.dimension == 2 && copies[2] != 1 {
		refuse("a 2d system cannot be replicated along z")
	}
	check(build.Replicate(s.system, copies))
	s.describeBox()
	s.log.Printf("  %d atoms\n", s.system.Count)
}

func mass(s *Session, a *args) {
	if s.styleWords[0] == "ellipsoid" {
		refuse("atom_style ellipsoid has a mass for each particle; use set type T mass M")
	}
	first, last := s.typeRange(system.AtomType, a)
	value := a.nonNegative()
	if value == 0 && !s.molecules {
		refuse("0 must be positive")
	}
	for t := first; t <= last; t++ {
		s.system.TypeMass[t-1] = cmp.Or(value, system.Massless)
	}
	s.system.Changed()
}

// buildState is what the commands that build a system remember.
type buildState struct {
	notedAccelerator bool
	dynamicGroups    []*region.DynamicGroup
}
