package bonded

import (
	"cmp"
	"errors"
	"slices"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/kernel"
)

// Forces are those of a system's links.
type Forces struct {
	Styles [KindCount]*Style // nil for none

	system   *system.System
	kernels  kernels
	index    index
	listings [KindCount]listing
	foundIn  int64                 // the store's order, when the listings were made
	parts    int                   // of the host's lists
	passes   [KindCount][]pass     // of this run
	held     *atom.Field[[2]int32] // nil unless a constraint acts in this run
	tables   kernel.Memory         // of the passes, which a compute may launch after the run
}

// pass is a table on the device.
type pass struct {
	evaluator, complaint string
	term                 system.Term
	table, pairs, code   kernel.Coords
	rows                 kernel.Ints
	alarm                fix.Alarm
	kernels              vectorKernels
	formulas             *formulas // or nil
}

func (p pass) isOriented() bool { return p.formulas != nil && p.formulas.oriented }

// Attach comes when a box is made, if its atom style has molecules. The last bits of the host's forces depend on the
// parts that it divides the particles into; zero is one for each thread.
func (f *Forces) Attach(s *system.System, parts int) {
	m := &kernel.Memory{Device: s.Atoms.Device()}
	f.system, f.index = s, index{first: m.Ints(), next: m.Ints(), missing: fix.NewAlarm(m)}
	f.tables, f.parts = kernel.Memory{Device: m.Device}, cmp.Or(parts, m.Device.Info().Units)
	for _, k := range Kinds() {
		f.listings[k] = newListing(m)
	}
}

// Fix must be the first of a run.
func (f *Forces) Fix(ends EndPairs) fix.Fix {
	prepare := func() {
		f.tables.Free()
		f.prepare(ends, &f.tables)
	}
	return fix.Fix{
		Prepare: prepare, Revise: prepare, AfterRebuild: f.findPartners, AfterForces: f.addForces, Explain: f.explain,
		Traits: fix.Traits{InMinimization: true, Phase: gpuaccel.Bonds, NeedsHost: f.followsVariables},
	}
}

func (f *Forces) prepare(ends EndPairs, m *kernel.Memory) {
	s := f.system
	f.passes, f.held, f.kernels = [KindCount][]pass{}, nil, kernelsOn(s.Atoms.Device())
	for _, k := range Kinds() {
		if !f.Styles[k].hasForces() || s.Links[k] == 0 {
			continue
		}
		for _, t := range f.Styles[k].tables(s.LinkTypes[k], ends) {
			f.passes[k] = append(f.passes[k], f.upload(k, t, ends, m))
		}
		f.ReachBonds(k.Members() - 1) // an improper's members may be a chain too
	}
}

// Hold belongs in Prepare. It takes a bit for each of a particle's bonds, and then angles, that a constraint
// replaces, and how many such bits all ranks have.
func (f *Forces) Hold(held *atom.Field[[2]int32], counts [2]int64) {
	f.held = held
	for k, count := range counts {
		if count == f.system.Links[k]*int64(Kind(k).Members()) {
			f.passes[k] = nil
		}
	}
}

func (f *Forces) upload(k Kind, t *table, ends EndPairs, m *kernel.Memory) pass {
	p := pass{
		evaluator: t.evaluator, complaint: t.alarm, term: system.Bond + system.Term(k),
		table: m.Coords(), alarm: fix.NewAlarm(m), formulas: t.formulas,
	}
	if t.formulas == nil {
		p.kernels = vectorKernelsOn(m.Device)
		p.table.Set(t.reals)
	} else {
		f.uploadFormulas(&p, m)
	}
	if t.rows != nil {
		p.rows = m.Ints()
		p.rows.Set(t.rows)
	}
	if t.evaluator == (spicaEndsCoefficients{}).evaluator() {
		p.pairs = m.Coords()
		p.pairs.Set(ends.spicaTable())
	}
	if t.isPair {
		p.term, p.pairs = system.Pair, m.Coords()
		p.pairs.Set(ends.table())
	}
	return p
}

func (f *Forces) findPartners(step fix.Step) {
	if f.foundIn == f.system.Atoms.Order() && !step.SetUp {
		return
	}
	f.foundIn = f.system.Atoms.Order()
	for k := range KindCount {
		if f.passes[k] != nil {
			f.find(step, k.entries(f.system.Atoms), k.Members()-1, true, f.listings[k].partners)
			f.makeList(k, f.listing(k), slices.ContainsFunc(f.passes[k], pass.isOriented))
		}
	}
}

func (f *Forces) addForces(step fix.Step) {
	for k := range KindCount {
		for _, each := range f.passes[k] {
			if each.formulas != nil && each.formulas.followRun {
				each.followVariables()
			}
			each.kernels.forces(each.evaluator, f.launchSize(), f.arguments(step, f.listing(k), each))
		}
	}
}

func (f *Forces) arguments(step fix.Step, l listing, each pass) linkArgs {
	a := f.system.Atoms
	p := a.OnDevice()
	link := linkArgs{
		entries: l.entries, entriesEach: l.each, partners: l.partners, held: l.held,
		list: l.list, bounds: l.bounds, partSpan: kernel.PartSpan,
		table: each.table, rows: each.rows, alarm: each.alarm.At(step),
		position: p.Position, scale: p.Scale, frame: p.Frame, id: p.ID, force: p.Force,
		charge: p.Charge, pairs: each.pairs, types: a.Types(), code: each.code,
	}
	if each.isOriented() {
		link.orientation, link.torque = p.Orientation, p.Torque
	}
	if step.Tally {
		link.tallies = f.system.AddToTally(each.term)
	}
	return link
}

func (f *Forces) explain() error {
	err := f.index.missing.Explain(f.system.Comm, missingPartner)
	for _, each := range slices.Concat(f.passes[:]...) {
		err = errors.Join(err, each.alarm.Explain(f.system.Comm, f.complaint(each)))
	}
	return err
}
