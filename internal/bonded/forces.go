package bonded

import (
	"errors"

	"github.com/lmp-go/lmp-go/atom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/engine/system"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/kernel"
)

// Forces are those of a system's links.
type Forces struct {
	Styles [3]*Style // by kind; nil for none
	// Held has a bit for each of a particle's bonds, and then angles, that a constraint replaces. It
	// is nil unless one acts in this run.
	Held *atom.Field[[2]int32]

	system  *system.System
	kernels kernels
	index   index
	terms   [3]term
	active  []*term
}

// term is one kind of link, on the device.
type term struct {
	Kind
	evaluator string
	table     kernel.Coords
	partners  kernel.Ints
	alarm     fix.Alarm
}

// Attach comes when a box is made, if its atom style has molecules.
func (f *Forces) Attach(s *system.System) {
	m := &kernel.Memory{Device: s.Atoms.Device()}
	f.system, f.index = s, index{first: m.Ints(), next: m.Ints(), missing: fix.NewAlarm(m)}
	for _, k := range Kinds() {
		f.terms[k] = term{Kind: k, table: m.Coords(), partners: m.Ints(), alarm: fix.NewAlarm(m)}
	}
}

// Fix must be the first of a run.
func (f *Forces) Fix() fix.Fix {
	return fix.Fix{
		Prepare: f.prepare, AfterRebuild: f.findPartners, AfterForces: f.addForces, Explain: f.explain,
		Traits: fix.Traits{InMinimization: true, Phase: gpuaccel.Bonds},
	}
}

func (f *Forces) prepare() {
	s := f.system
	f.active, f.Held, f.kernels = nil, nil, kernelsOn(s.Atoms.Device())
	for k, style := range f.Styles {
		if style == nil || style.resolve == nil || s.Links[k] == 0 {
			continue
		}
		t := &f.terms[k]
		evaluator, table := style.table(s.LinkTypes[k])
		t.evaluator, f.active = evaluator, append(f.active, t)
		t.table.Set(table)
		f.ReachBonds(t.Members() - 1)
	}
}

func (f *Forces) findPartners(step fix.Step) {
	for _, t := range f.active {
		f.find(step, f.system.Atoms.Links[t.Kind], t.Members()-1, true, t.partners)
	}
}

func (f *Forces) addForces(step fix.Step) {
	a := f.system.Atoms
	for _, t := range f.active {
		p, entries := a.OnDevice(), a.Links[t.Kind]
		link := linkArgs{
			entries: kernel.IntsOf(entries), entriesEach: entries.Count() / t.Members(), partners: t.partners,
			held: kernel.IntsOf(f.Held).When(t.Kind != Dihedral), table: t.table, alarm: t.alarm.At(step),
			position: p.Position, scale: p.Scale, frame: p.Frame, id: p.ID, force: p.Force,
		}
		if step.Tally {
			link.tallies = f.system.AddToTally(system.Bond + system.Term(t.Kind))
		}
		f.kernels.forces(t.evaluator, a.Len(), link)
	}
}

func (f *Forces) explain() error {
	err := f.index.missing.Explain(f.system.Comm, missingPartner)
	for _, t := range f.active {
		err = errors.Join(err, t.alarm.Explain(f.system.Comm, f.Styles[t.Kind].alarm))
	}
	return err
}
