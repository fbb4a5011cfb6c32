package command

import (
	"maps"
	"slices"

	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/system"
)

func computeCommands() []command {
	return []command{
		{"compute ID GROUP STYLE ARGS", afterBox, defineCompute, `Styles: 'temp'; 'temp/asphere [dof all|rotate]'; 'ke'; 'erotate/asphere'; 'pe [TERM]...'; 'pressure TEMP-ID|NULL [TERM]...';
and 'property/atom' with any attribute of 'dump custom', 'quatw quati quatj quatk' or 'shapex shapey shapez'.`},
		{"compute_modify ID KEYWORD VALUE...", afterBox, computeModify, `For temperatures: 'extra/dof N' (or 'extra') and 'dynamic/dof yes|no' (or 'dynamic').`},
		{"uncompute ID", afterBox, uncompute, `Deletes a compute.`},
	}
}

func (s *Session) addThermoComputes() {
	s.computeGroups = map[string]system.Group{}
	s.scope.Computes["thermo_temp"] = compute.NewTemperature(s.system, system.All, compute.Motions{Translation: true})
	s.scope.Computes["thermo_press"] = &compute.Pressure{System: s.system, Temperature: s.temperatureOf("thermo_temp"), Pair: true}
	s.scope.Computes["thermo_pe"] = &compute.PotentialEnergy{System: s.system, Pair: true}
}

func (s *Session) temperatureOf(id string) func() (*compute.Temperature, error) {
	return func() (*compute.Temperature, error) { return s.scope.Temperature(id) }
}

func (s *Session) computeUses(g system.Group) bool {
	return slices.Contains(slices.Collect(maps.Values(s.computeGroups)), g)
}

func defineCompute(s *Session, a *args) {
	id, group := a.id(), s.group(a)
	if _, taken := s.scope.Computes[id]; taken {
		refuse("there is already a compute %q", id)
	}
	s.scope.Computes[id], s.computeGroups[id] = s.newCompute(group, a), group
}

func (s *Session) newCompute(group system.Group, a *args) compute.Compute {
	style := a.word()
	if (style == "pe" || style == "pressure") && group != system.All {
		refuse("style %s needs the group all", style)
	}
	switch style {
	case "temp":
		return compute.NewTemperature(s.system, group, compute.Motions{Translation: true})
	case "temp/asphere":
		motions := compute.Motions{Translation: true, Rotation: true}
		a.keywords(map[string]func(){"dof": func() { motions.Translation = a.choice("all", "rotate") == "all" }})
		return compute.NewTemperature(s.system, group, motions)
	case "ke", "erotate/asphere":
		return compute.NewKineticEnergy(s.system, group, compute.Motions{Translation: style == "ke", Rotation: style != "ke"})
	case "pe":
		return &compute.PotentialEnergy{System: s.system, Pair: terms(a)("pair")}
	case "pressure":
		temperature, has := a.word(), terms(a, "ke", "virial")
		p := &compute.Pressure{System: s.system, Pair: has("pair") || has("virial")}
		if has("ke") {
			if temperature == "NULL" {
				refuse("the kinetic term needs a temperature compute")
			}
			must(s.scope.Temperature(temperature))
			p.Temperature = s.temperatureOf(temperature)
		}
		return p
	case "property/atom":
		p := &compute.Property{System: s.system, Group: group}
		for len(p.Attributes) == 0 || a.more() {
			p.Attributes = append(p.Attributes, must(compute.FindAttribute(s.system, a.word())))
		}
		return p
	}
	refuse("unsupported style %q", style)
	return nil
}

// terms reads which contributions count; with none named, all do.
func terms(a *args, extra ...string) func(term string) bool {
	var named []string
	for a.more() {
		named = append(named, a.choice(append(extra, "pair", "bond", "angle", "dihedral", "improper", "kspace", "fix")...))
	}
	return func(term string) bool { return named == nil || slices.Contains(named, term) }
}

func computeModify(s *Session, a *args) {
	t := must(s.scope.Temperature(a.word()))
	removed, dynamic := func() { t.Removed = a.float() }, func() { t.Dynamic = a.flag() }
	a.keywords(map[string]func(){"extra/dof": removed, "extra": removed, "dynamic/dof": dynamic, "dynamic": dynamic})
}

func uncompute(s *Session, a *args) {
	id := a.word()
	if _, ok := s.scope.Computes[id]; !ok {
		refuse("there is no compute %q", id)
	}
	delete(s.scope.Computes, id)
	delete(s.computeGroups, id)
}
