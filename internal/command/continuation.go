package command

import (
	"crypto/sha256"
	"fmt"

	"github.com/lmp-go/lmp-go/internal/domain"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/restart"
	"github.com/lmp-go/lmp-go/internal/system"
)

// loadedRestart is what a file held for fixes, computes and a run that are still to come.
type loadedRestart struct {
	restart.Settings
	fields  *restart.Unclaimed
	forces  *restart.Forces // nil unless it was written during a run
	setting string          // of those forces, once it was read
}

// restoreFix gives a new fix the state that a restart file held for it.
func (s *Session) restoreFix(f namedFix) {
	if s.loaded == nil {
		return
	}
	s.loaded.fields.Hand()
	if saver, ok := f.Fix.(fix.Saver); ok && s.loaded.stateOf(f) != nil {
		check(saver.Restore(s.loaded.stateOf(f)))
		s.log.Printf("Resetting global fix info from restart file:\n  fix style: %s, fix ID: %s\n", f.style, f.id)
	}
}

func (l *loadedRestart) stateOf(f namedFix) []float64 {
	for _, saved := range l.Fixes {
		if saved.ID == f.id && saved.Style == f.style {
			return saved.State
		}
	}
	return nil
}

// hasCuts reports whether a file holds balanced faces for this grid of ranks.
func (l *loadedRestart) hasCuts(grid domain.Grid) bool { return l != nil && grid.Fits(l.Cuts) }

// continues reports, before a run, whether it takes up the one that wrote the restart file.
func (s *Session) continues() bool {
	l := s.loaded
	return l != nil && l.forces != nil && s.sameForces(l) && l.DynamicGroups == s.dynamicGroupDigest() && l.forces.Hold()
}

func (s *Session) sameForces(l *loadedRestart) bool {
	return l.setting == s.forceSetting() && l.Forces == s.forceFixDigest() && l.Exclusions == s.exclusionText()
}

// resume is called by a run once it has its first forces.
func (s *Session) resume() error {
	loaded := s.loaded
	if s.loaded, s.stepping = nil, true; loaded == nil {
		return nil
	}
	loaded.fields.Hand()
	for _, name := range loaded.fields.Drop() {
		s.log.Printf("Unused restart file per-atom info: %s\n", name)
	}
	for _, saved := range loaded.Fixes {
		if at := s.fixIndex(saved.ID); at < 0 || s.fixes[at].style != saved.Style {
			s.log.Printf("Unused restart file global fix info:\n  fix style: %s, fix ID: %s\n", saved.Style, saved.ID)
		}
	}
	if s.scope.Clock.Run.Continued {
		s.scope.ResumeRandom(loaded.Random)
	}
	if loaded.forces == nil || !loaded.forces.Release(s.sameForces(loaded)) {
		return nil
	}
	s.log.Printf("Continuing with the forces of the restart file\n")
	for _, f := range s.fixes {
		if resumer, ok := f.Fix.(fix.Resumer); ok && loaded.stateOf(f) != nil {
			if err := resumer.Resume(loaded.stateOf(f)); err != nil {
				return err
			}
		}
	}
	return nil
}

// forceSetting describes what forces depend on, other than particles, fixes and exclusions.
func (s *Session) forceSetting() string {
	return fmt.Sprintln(s.forceFieldCommands(), system.ShapeOf(&s.system.Box), s.system.Box.Faces, s.scope.Clock.Step, s.scope.Clock.Dt)
}

// forceFixDigest stands for the fixes that change forces. Files hold it, so its text must not change.
func (s *Session) forceFixDigest() string {
	digest := sha256.New()
	for _, f := range s.fixes {
		switch f.Fix.(type) {
		case fix.ForceAdjuster, fix.Tuner:
			fmt.Fprintln(digest, f.style, f.group, f.words, s.scope.Variables.Definitions(f.words))
		}
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}

// exclusionText is held by files too.
func (s *Session) exclusionText() string {
	if text := fmt.Sprint(s.excluded); text != fmt.Sprint(exclusions{}) {
		return text
	}
	return ""
}

// dynamicGroupDigest is held by files too.
func (s *Session) dynamicGroupDigest() (digest string) {
	for _, g := range s.dynamicGroups {
		digest = fmt.Sprintf("%x", sha256.Sum256([]byte(digest+g.Definition())))
	}
	return digest
}
