package command

import (
	"math"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/constraint"
	"github.com/lmp-go/lmp-go/internal/ensemble"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/rigid"
	"github.com/lmp-go/lmp-go/internal/system"
	"github.com/lmp-go/lmp-go/internal/vsite"
)

func constraintStyles() []fixStyle {
	return []fixStyle{
		{"shake|rattle TOLERANCE ITERATIONS N CONSTRAINT VALUES... [solver shake|ccma]", shake, `Holds lengths: 'b' bond types, 'a' angle types, 't' atom types, 'm' masses.
'N' and 'kbond' have no effect. See [Molecules](molecules.md).`},
		{"vsite TYPE avg2|avg3|outofplane|local WEIGHTS...", virtualSites, `Places massless sites from their bonded partners. See [Molecules](molecules.md).`},
		{"rigid|rigid/nve|rigid/nvt|rigid/small|rigid/nve/small|rigid/nvt/small single|molecule|group N GROUP... [KEYWORD VALUES]...", rigidBodies,
			`Keywords: 'langevin START STOP DAMP SEED', 'force' and 'torque BODIES X Y Z', 'reinit yes'; for 'nvt', 'temp START STOP DAMP' and 'tparam CHAIN LOOPS ORDER'.
'f_ID' is the temperature of the bodies, or for 'nvt' the thermostat's energy.`},
	}
}

func (d definition) requireMolecules() {
	if !d.molecules {
		refuse("style %s needs an atom style with molecules", d.style)
	}
}

func shake(d definition) fix.Fix {
	d.requireMolecules()
	if len(fix.Having[*constraint.Shake](d.activeFixes())) > 0 {
		refuse("there can be only one fix shake or rattle")
	}
	c := constraint.Settings{Rattle: d.style == "rattle", Tolerance: d.positive(), Iterations: d.atLeast(1)}
	d.step()
	values := func() *args { return &args{d.until("b", "a", "t", "m", "solver", "kbond", "mol"), d.syntax} }
	types := func(list *[]int, k system.TypeKind) func() {
		return func() {
			for a := values(); a.more(); {
				for first, last := d.typeRange(k, a); first <= last; first++ {
					*list = append(*list, int(first))
				}
			}
		}
	}
	d.keywords(map[string]func(){
		"b": types(&c.BondTypes, system.BondType), "a": types(&c.AngleTypes, system.AngleType),
		"t": types(&c.AtomTypes, system.AtomType), "m": func() { c.Masses = append(c.Masses, values().floats()...) },
		"solver": func() { c.Solver = d.choice("shake", "ccma") }, "kbond": func() { d.positive() },
	})
	if len(c.BondTypes)+len(c.AtomTypes)+len(c.Masses) == 0 {
		refuse("no bonds are named, by b, t or m")
	}
	f := constraint.New(d.id, d.system, d.group, &d.links, c)
	d.log.Printf("%s", f.Summary())
	return f
}

func virtualSites(d definition) fix.Fix {
	d.requireMolecules()
	rule := vsite.Rule{Type: d.atomType(d.args), Style: d.choice("avg2", "avg3", "outofplane", "local"), Weights: d.floats()}
	return must(vsite.New(d.id, d.system, d.group, &d.links, rule))
}

func rigidBodies(d definition) fix.Fix {
	c := rigid.Settings{KeyOf: d.bodyKeys(), Chain: ensemble.Chain{Length: 10, Loops: 1}}
	lock := func(offset int) func() {
		return func() {
			l := rigid.Lock{Offset: offset}
			l.First, l.Last = d.wildcard(math.MaxInt32)
			for axis := range l.Free {
				l.Free[axis] = map[bool]float64{true: 1}[d.flag()]
			}
			c.Locks = append(c.Locks, l)
		}
	}
	known := map[string]func(){
		"langevin": func() {
			c.Langevin, c.Seed = ensemble.Ramp{Start: d.nonNegative(), Stop: d.nonNegative(), Period: d.positive()}, d.seed()
		},
		"force": lock(0), "torque": lock(3), "reinit": func() { d.choice("yes") },
	}
	heated := strings.Contains(d.style, "nvt")
	if heated {
		known["temp"] = func() { c.Heat = ensemble.Ramp{Start: d.positive(), Stop: d.positive(), Period: d.positive()} }
		known["tparam"] = func() {
			c.Chain = ensemble.Chain{Length: d.intWithin(1, ensemble.LongestChain), Loops: d.intWithin(1, 1000)}
			d.choice("3", "5")
		}
	}
	if d.keywords(known); heated && c.Heat.Period == 0 {
		refuse("style %s needs temp", d.style)
	}
	f := rigid.New(d.id, d.system, d.group, c)
	d.log.Printf("  %d rigid bodies with %d atoms\n", f.Count(), f.Members())
	return f
}

func (d definition) bodyKeys() func(row int) (int64, bool) {
	atoms := d.system.Atoms
	switch d.choice("single", "molecule", "group") {
	case "single":
		return func(int) (int64, bool) { return 0, true }
	case "molecule":
		d.requireMolecules()
		return func(row int) (int64, bool) { return atoms.Molecule.Read()[row], true }
	}
	var groups []system.Group
	for range d.intWithin(1, 32) {
		groups = append(groups, d.Session.group(d.args))
	}
	if d.overlap(groups) {
		refuse("a particle is in two of the groups")
	}
	return func(row int) (int64, bool) {
		at := slices.IndexFunc(groups, func(g system.Group) bool { return atoms.Groups.Read()[row]&int32(g) != 0 })
		return int64(at), at >= 0
	}
}
