package pair

import "slices"

// Water is four-site water, in which each oxygen's charge sits on a site of its own.
type Water struct {
	Oxygen, Hydrogen, Bond, Angle int // types
	Distance                      float64
	Charges                       *Potential // with cutoffs that allow for sites away from their oxygens
}

// tip4p takes the style of the charges.
func tip4p(form string, coulomb Descriptor) Descriptor {
	d := ljCut()
	d.name, d.example[0], d.hasSites = "lj/cut/tip4p/"+form, "1 2 1 1 0.05 2.5", true
	d.help = "'lj/cut/coul/" + form + `', with the charge of each oxygen 'QDIST' along the bisector.
Its two hydrogens have the next IDs, and the bond and angle types give the molecule's shape.`
	d.settings = withCutoffs(slices.Concat(atomType.named("otype", "htype"), bondType.named("btype"),
		angleType.named("atype"), nonNegative.named("qdist"), d.settings), "coulomb_cutoff")
	d.begin = func(r *resolver) error {
		charges := coulomb.New()
		charges.name, charges.given = r.name, []float64{r.setting("coulomb_cutoff")}
		for k := range r.types {
			charges.set[[2]int{k + 1, k + 1}] = charges.given[:len(charges.coefficients)]
		}
		p, err := Combine([]Part{{Style: charges, Modifiers: r.Modifiers}}, r.types)
		if err != nil {
			return err
		}
		for k := range p.Cutoffs {
			if p.Cutoffs[k] > 0 {
				p.Cutoffs[k] += 2.2 * r.setting("qdist") // a flexible molecule's site may be a little further out
			}
		}
		number := func(name string) int { return int(r.setting(name)) }
		r.p.Water = &Water{number("otype"), number("htype"), number("btype"), number("atype"), r.setting("qdist"), p}
		r.p.LongRange = p.LongRange
		return nil
	}
	return d
}
