package command

import (
	"slices"

	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/system"
)

func thermodynamicStyles() []computeStyle {
	return []computeStyle{
		{"temp", biased(func(definition, *compute.Bias) {}), `The temperature of translation. Its vector is twice the kinetic energy tensor.`},
		{"temp/partial X Y Z", biased(partialBias), `Counts the axes whose flag is 1.`},
		{"temp/com", biased(func(_ definition, b *compute.Bias) { b.Drift = true }), `Leaves out the drift of the group.`},
		{"temp/region REGION", biased(func(d definition, b *compute.Bias) { b.Region = d.regionOnDevice(d.word()) }), `Counts the particles in a region.`},
		{"temp/deform", biased(func(_ definition, b *compute.Bias) { b.Flow = true }), `Leaves out the flow that 'fix deform' implies.`},
		{"temp/asphere [dof all|rotate] [bias TEMP-ID]", func(d definition) compute.Compute { return d.rotationalTemperature(nil) },
			`Counts rotation too, with six degrees of freedom whatever the shape.`},
		{"ke|erotate/asphere", func(d definition) compute.Compute {
			return compute.NewKineticEnergy(d.system, d.group, compute.Motions{Translation: d.style == "ke", Rotation: d.style != "ke"})
		}, `The energy of translation, or of rotation.`},
		{"pe [TERM]...", func(d definition) compute.Compute {
			d.requireAll()
			terms, _ := readTerms(d.args)
			return &compute.PotentialEnergy{System: d.system, Terms: terms}
		}, `The terms are 'pair bond angle dihedral improper kspace fix'.`},
		{"pressure TEMP-ID|NULL [TERM]...", pressure, `The terms are those of 'pe', 'ke' and 'virial'.`},
	}
}

func (d definition) requireAll() {
	if d.group != system.All {
		refuse("style %s needs the group all", d.style)
	}
}

func biased(read func(definition, *compute.Bias)) func(definition) compute.Compute {
	return func(d definition) compute.Compute {
		t := compute.NewTemperature(d.system, d.group, compute.Motions{Translation: true})
		read(d, &t.Bias)
		return t
	}
}

func partialBias(d definition, b *compute.Bias) {
	for axis := range b.Without {
		b.Without[axis] = d.intWithin(0, 1) == 0
	}
	if !b.Without[2] && d.dimension == 2 {
		refuse("a 2d simulation has no velocity along z")
	}
}

// rotationalTemperature reads the keywords of temp/asphere, and any others that are given.
func (d definition) rotationalTemperature(others func(t *compute.Temperature, known map[string]func())) *compute.Temperature {
	t := compute.NewTemperature(d.system, d.group, compute.Motions{Translation: true, Rotation: true})
	known := map[string]func(){
		"dof": func() { t.Motions.Translation = d.choice("all", "rotate") == "all" },
		"bias": func() {
			other := must(d.scope.Temperature(d.word()))
			if t.Bias = other.Bias; !other.Biased() || other.Group != d.group {
				refuse("the bias must come from a temperature that has one, of the same group")
			}
		},
	}
	if others != nil {
		others(t, known)
	}
	if d.keywords(known); !t.Motions.Translation {
		t.Removed = 0
	}
	return t
}

// readTerms reads which contributions count; with none named, all do.
func readTerms(a *args, extra ...string) (terms system.Terms, kinetic bool) {
	kinetic = !a.more()
	for all := kinetic; all || a.more(); all = false {
		name := "virial"
		if !all {
			name = a.choice(slices.Concat(system.TermNames(), []string{"improper", "kspace"}, extra)...)
		}
		for term, known := range system.TermNames() {
			terms[term] = terms[term] || name == known || name == "virial"
		}
		kinetic = kinetic || name == "ke"
	}
	return terms, kinetic
}

func pressure(d definition) compute.Compute {
	d.requireAll()
	temperature := d.word()
	terms, kinetic := readTerms(d.args, "ke", "virial")
	p := &compute.Pressure{System: d.system, Terms: terms}
	if kinetic {
		if temperature == "NULL" {
			refuse("the kinetic term needs a temperature compute")
		}
		must(d.scope.Temperature(temperature))
		p.Temperature = d.temperatureOf(temperature)
	}
	return p
}
