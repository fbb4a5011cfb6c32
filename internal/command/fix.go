package command

import (
	"slices"

	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/system"
)

type namedFix struct {
	fix.Fix
	id, style string
	group     system.Group
}

func fixCommands() []command {
	return []command{
		{"fix ID GROUP STYLE ARGS", afterBox, defineFix, `Styles: 'nve', 'nve/asphere', 'enforce2d', and 'balance EVERY THRESHOLD shift AXES NITER STOP [weight time FACTOR]'. A '/gpu' suffix is allowed.
For 'balance', 'f_ID' is the imbalance after the last balancing, and 'f_ID[1]' to 'f_ID[3]' are the largest load, the number of axes moved, and the imbalance before.`},
		{"unfix ID", afterBox, unfix, `Deletes a fix.`},
	}
}

func (s *Session) fixIndex(id string) int {
	return slices.IndexFunc(s.fixes, func(f namedFix) bool { return f.id == id })
}

func (s *Session) findFix(id string) compute.Compute {
	if at := s.fixIndex(id); at >= 0 {
		return s.fixes[at].Fix
	}
	return nil
}

func defineFix(s *Session, a *args) {
	f := namedFix{id: a.id(), group: s.group(a), style: s.style(a)}
	switch f.style {
	case "nve", "nve/asphere":
		f.Fix = &fix.NVE{System: s.system, Group: f.group, Rotate: f.style == "nve/asphere"}
	case "enforce2d":
		f.Fix = &fix.Enforce2D{System: s.system, Group: f.group}
	case "balance":
		f.Fix = s.balanceFix(a)
	default:
		refuse("unsupported style %q", f.style)
	}
	if at := s.fixIndex(f.id); at < 0 {
		s.fixes = append(s.fixes, f)
	} else if s.fixes[at].style == f.style {
		s.fixes[at] = f
	} else {
		refuse("fix %s has style %s; unfix it before giving it another", f.id, s.fixes[at].style)
	}
}

func unfix(s *Session, a *args) {
	id := a.word()
	at := s.fixIndex(id)
	if at < 0 {
		refuse("there is no fix %q", id)
	}
	s.fixes = slices.Delete(s.fixes, at, at+1)
}

// activeFixes warns of integration that is missing or doubled.
func (s *Session) activeFixes() (fixes []fix.Fix) {
	var integrated []system.Group
	for _, f := range s.fixes {
		fixes = append(fixes, f.Fix)
		if _, ok := f.Fix.(fix.Integrator); ok {
			integrated = append(integrated, f.group)
		}
	}
	if len(integrated) == 0 {
		s.log.Warn("No fixes with time integration, atoms won't move")
	} else if len(integrated) > 1 && s.overlap(integrated) {
		s.log.Warn("One or more atoms are time integrated more than once")
	}
	return fixes
}

func (s *Session) overlap(groups []system.Group) bool {
	memberships, most := make([]int8, s.system.Atoms.Len()), int8(0)
	for _, g := range groups {
		for i := range s.system.Members(g) {
			memberships[i]++
			most = max(most, memberships[i])
		}
	}
	return s.comm.Largest(int64(most)) > 1
}
