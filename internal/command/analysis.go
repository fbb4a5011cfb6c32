package command

import (
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/analysis"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/formula"
	"github.com/lmp-go/lmp-go/internal/system"
)

func analysisStyles() []computeStyle {
	return []computeStyle{
		{"property/atom ATTRIBUTE...", propertyAtom, `Any attribute of 'dump custom', 'quatw quati quatj quatk' or 'shapex shapey shapez'.`},
		{"ke/atom", func(d definition) compute.Compute { return analysis.KineticEnergies{Subject: d.subject()} }, `Each particle's energy of translation.`},
		{"pe/atom [TERM]...", func(d definition) compute.Compute {
			terms, _ := readTerms(d.args)
			return analysis.PotentialEnergies{Tallies: analysis.Tallies{Subject: d.subject(), Terms: terms}}
		}, `Each particle's share of the potential energy, without tail corrections. The terms are those of 'pe'.`},
		{"stress/atom TEMP-ID|NULL [TERM]...", stressAtom, `Stress times volume: xx, yy, zz, xy, xz, yz. The terms are those of 'pressure'. The temperature's bias is left out of the velocities.`},
		{"displace/atom", func(d definition) compute.Compute { return prepared(d, analysis.NewDisplacements) },
			`How far each particle has gone since now: along x, y and z, and in all.`},
		{"coord/atom cutoff DISTANCE [group GROUP] [TYPES]...", coordAtom, `Counts each particle's neighbors, in a column for each range of types. The distance may exceed the pair cutoff.`},
		{"reduce MODE INPUT... [KEYWORD VALUES]...", func(d definition) compute.Compute { return reduce(d, "") },
			`Modes: 'sum sumsq sumabs ave avesq aveabs min minabs max maxabs'. An input is 'x y z vx vy vz fx fy fz', or a per-atom 'c_ID', 'f_ID' or 'v_name'.
Keywords: 'replace INPUT BY', 'inputs peratom'.`},
		{"reduce/region REGION MODE INPUT... [KEYWORD VALUES]...", func(d definition) compute.Compute { return reduce(d, d.regionID()) }, `The same, within a region.`},
		{"com", func(d definition) compute.Compute { return &analysis.Centre{Subject: d.subject()} }, `The centre of mass, unwrapped.`},
		{"gyration", func(d definition) compute.Compute { return &analysis.Gyration{Subject: d.subject()} }, `The radius of gyration. Its vector is the tensor of the radius squared.`},
		{"msd [com yes|no] [average yes|no]", msd, `The mean squared displacement since now: along x, y and z, and in all.`},
		{"vacf", func(d definition) compute.Compute { return prepared(d, analysis.NewVACF) }, `The mean product of each velocity with its present value: along x, y and z, and in all.`},
		{"rdf BINS [TYPES TYPES]... [cutoff DISTANCE]", rdf, `An array of the distance, and then g(r) and the coordination number for each pair of ranges of types.
Every pair within the cutoff counts, whatever its own pair cutoff. The cutoff may be of any length, with no 'comm_modify'.`},
		{"chunk/atom STYLE ARGS [KEYWORD VALUES]...", chunkAtom, chunkHelp},
	}
}

func (d definition) subject() analysis.Subject {
	return analysis.Subject{Machine: d.scope.Machine(), Group: d.group}
}

type remembering interface {
	compute.Compute
	SaveAs(name string)
}

// prepared makes a compute that remembers the particles as they are now, or as a restart file has it.
func prepared[T remembering](d definition, create func(analysis.Subject) T) T {
	d.end()
	c := create(d.subject())
	if c.SaveAs(d.style + " " + d.id); d.loaded != nil {
		d.loaded.fields.Hand()
	}
	check(c.Prepare())
	return c
}

func (d definition) regionID() string {
	d.definedRegion(d.peek())
	return d.word()
}

// inputs reads the words before any of the keywords, and expands their wildcards.
func (d definition) inputs(keywords map[string]func(), kinds ...compute.Kind) []string {
	return must(d.scope.ExpandOver(d.wordsBefore(keywords), kinds...))
}

// wordsBefore reads at least one.
func (d definition) wordsBefore(keywords map[string]func()) (words []string) {
	for len(words) == 0 || d.more() && keywords[d.peek()] == nil {
		words = append(words, d.word())
	}
	return words
}

func propertyAtom(d definition) compute.Compute {
	p := &compute.Property{System: d.system, Group: d.group}
	for len(p.Attributes) == 0 || d.more() {
		p.Attributes = append(p.Attributes, must(compute.FindAttribute(d.system, d.word())))
	}
	return p
}

func stressAtom(d definition) compute.Compute {
	c := &analysis.Stresses{Tallies: analysis.Tallies{Subject: d.subject()}}
	if id := d.word(); id != "NULL" {
		c.Velocities.Temperature = d.temperatureOf(id)
		must(c.Velocities.Temperature())
	}
	c.Terms, c.Kinetic = readTerms(d.args, "ke", "virial")
	return c
}

func (d definition) typeSpan() analysis.Types {
	first, last := d.typeRange(system.AtomType, d.args)
	return analysis.Types{int(first), int(last)}
}

func (d definition) allTypes() analysis.Types { return analysis.Types{1, d.system.Atoms.Types()} }

func coordAtom(d definition) compute.Compute {
	d.choice("cutoff")
	cutoff, others := d.positive(), system.All
	if d.accept("group") {
		others = d.Session.group(d.args)
	}
	var types []analysis.Types
	for d.more() {
		types = append(types, d.typeSpan())
	}
	if types == nil {
		types = append(types, d.allTypes())
	}
	return analysis.NewCoordination(d.subject(), analysis.NewNearby(d.system, others, cutoff), types)
}

func reduce(d definition, region string) compute.Compute {
	c := &analysis.Reduce{Scope: d.scope, Group: d.group, Region: region,
		Mode: d.choice("sum", "sumsq", "sumabs", "ave", "avesq", "aveabs", "min", "minabs", "max", "maxabs")}
	keywords := map[string]func(){
		"inputs": func() { d.choice("peratom") },
		"replace": func() {
			pair := [2]int{d.intWithin(1, len(c.Inputs)) - 1, d.intWithin(1, len(c.Inputs)) - 1}
			if c.Replace = append(c.Replace, pair); pair[0] == pair[1] || c.Mode != "min" && c.Mode != "max" {
				refuse("replace needs two different inputs, and the mode min or max")
			}
		},
	}
	c.Inputs = d.inputs(keywords, compute.PerAtomValues)
	for _, word := range c.Inputs {
		check(d.scope.CheckPerAtom(word))
	}
	d.keywords(keywords)
	return c
}

func msd(d definition) compute.Compute {
	var fromCentre, averaged bool
	d.keywords(map[string]func(){"com": func() { fromCentre = d.flag() }, "average": func() { averaged = d.flag() }})
	if d.system.Groups.Dynamic&d.group != 0 {
		refuse("compute msd cannot use a dynamic group")
	}
	c := prepared(d, func(s analysis.Subject) *analysis.Correlation { return analysis.NewMSD(s, fromCentre) })
	c.Averaged = averaged
	return c
}

func rdf(d definition) compute.Compute {
	bins, cutoff := d.rowCount(), 0.0
	var pairs [][2]analysis.Types
	for d.more() && strings.Trim(d.numbered(system.AtomType, d.args).peek(), "0123456789*") == "" {
		pairs = append(pairs, [2]analysis.Types{d.typeSpan(), d.typeSpan()})
	}
	if pairs == nil {
		pairs = append(pairs, [2]analysis.Types{d.allTypes(), d.allTypes()})
	}
	d.keywords(map[string]func(){"cutoff": func() { cutoff = d.nonNegative() }})
	check(formula.CheckBins(bins, 1+2*len(pairs)))
	c := analysis.NewRDF(d.subject(), cutoff, bins, pairs)
	c.Excluded = func() (bits int) {
		for k := range d.special.LJ {
			if d.special.LJ[k] == 0 && d.special.Coulomb[k] == 0 {
				bits |= 2 << k
			}
		}
		return bits
	}
	if cutoff == 0 {
		c.PairCutoff = func() (longest float64, err error) {
			err = caught(func() { longest = slices.Max(d.potential().Cutoffs) })
			return longest, err
		}
	}
	return c
}

// rowCount reads a number of bins, lags or windows.
func (d definition) rowCount() int { return d.intWithin(1, 1_000_000) }
