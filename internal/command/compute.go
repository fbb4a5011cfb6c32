package command

import (
	"maps"
	"slices"

	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/quantity"
	"github.com/lmp-go/lmp-go/internal/system"
)

type computeStyle = style[compute.Compute]

func computeStyles() []computeStyle {
	return slices.Concat(thermodynamicStyles(), analysisStyles(), orderStyles())
}

func computeCommands() []command {
	return []command{
		{"compute ID GROUP STYLE ARGS", waitsForBox, defineCompute, "The styles are:\n" + stylesHelp(computeStyles())},
		{"compute_modify ID KEYWORD VALUE...", waitsForBox, computeModify, `For temperatures: 'extra/dof N' (or 'extra') and 'dynamic/dof yes|no' (or 'dynamic').`},
		{"uncompute ID", waitsForBox, uncompute, `Deletes a compute.`},
	}
}

func (s *Session) addThermoComputes() {
	s.computeGroups = map[string]system.Group{}
	s.addCompute("thermo_temp", system.All, compute.NewTemperature(s.system, system.All, compute.Motions{Translation: true}))
	s.addCompute("thermo_press", system.All, &compute.Pressure{System: s.system, Temperature: s.temperatureOf("thermo_temp"), Terms: system.AllTerms()})
	s.addCompute("thermo_pe", system.All, &compute.PotentialEnergy{System: s.system, Terms: system.AllTerms()})
}

func (s *Session) temperatureOf(id string) func() (*compute.Temperature, error) {
	return func() (*compute.Temperature, error) { return s.scope.Temperature(id) }
}

func (s *Session) pressureOf(id string) func() (*compute.Pressure, error) {
	return func() (*compute.Pressure, error) { return quantity.Find[*compute.Pressure](s.scope, id, "a pressure") }
}

func (s *Session) computeUses(g system.Group) bool {
	return slices.Contains(slices.Collect(maps.Values(s.computeGroups)), g)
}

func (s *Session) addCompute(id string, group system.Group, c compute.Compute) {
	if _, taken := s.scope.Computes[id]; taken {
		refuse("there is already a compute %q", id)
	}
	s.scope.Computes[id], s.computeGroups[id] = c, group
}

func defineCompute(s *Session, a *args) {
	d := s.readDefinition(a)
	s.addCompute(d.id, d.group, findStyle(computeStyles(), d).define(d))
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
	s.removeCompute(id)
}

func (s *Session) removeCompute(id string) {
	release(s.scope.Computes[id])
	delete(s.scope.Computes, id)
	delete(s.computeGroups, id)
}
