package command

import (
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lmp-go/lmp-go/internal/domain"
	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/internal/output"
	"github.com/lmp-go/lmp-go/internal/restart"
)

// restartState is what the restart commands remember.
type restartState struct {
	periodic      [2]*output.Periodic // with one name, and with two
	periodicPaths [2][]string
	loaded        *loadedRestart // from read_restart until the next run
	stepping      bool           // from resume on, which a minimization does not call: its forces lack some fixes
}

func restartCommands() []command {
	return []command{
		{"write_restart FILE [fileper N|nfile N]", afterBox, writeRestart, `Writes a [restart file](restarts.md). A '*' in the name stands for the step.
There is always one file: a '%' stands for 'base', and the keywords have no effect.`},
		{"restart 0|N FILE [FILE2] [fileper N|nfile N]", anyTime, periodicRestart, `Writes a restart file every N steps, or on the steps that 'v_NAME' gives.
One name gets the step in place of its '*', or else at its end. Two names are written in turn. One of each kind can be active; '0' ends both.`},
		{"read_restart FILE [remap|noremap]", beforeBox, readRestart, `Reads a restart file of lmp-go, on any ranks, back end and precision. A '*' in the name stands for the latest step.
A fix that is then defined with the same ID and style gets its state back. The keywords have no effect.`},
	}
}

func restartPath(a *args) string { return strings.Replace(a.word(), "%", "base", 1) }

func restartKeywords(a *args) {
	a.keywords(map[string]func(){"fileper": func() { a.atLeast(1) }, "nfile": func() { a.atLeast(1) }})
}

func (s *Session) withStep(path string) string {
	return strings.Replace(path, "*", fmt.Sprint(s.scope.Clock.Step), 1)
}

func writeRestart(s *Session, a *args) {
	path := s.withStep(restartPath(a))
	restartKeywords(a)
	check(s.system.CheckMasses())
	if s.system.Demands.Flowing == 0 { // otherwise only a run may wrap particles, since that changes their velocities
		check(s.ensureEngine().Settle(s.settings, s.runOutput()))
	}
	check(s.writeRestartNow(path, false))
}

// writeRestartNow is collective. During a run, the engine must just have rebuilt its lists.
func (s *Session) writeRestartNow(path string, midRun bool) error {
	settings := restart.Settings{AtomStyle: s.atomStyleWords(), ForceField: s.forceFieldCommands(), Grid: s.ensureEngine().Grid(), GhostCutoff: s.settings.GhostCutoff}
	if midRun {
		settings.Forces, settings.Exclusions, settings.DynamicGroups = s.forceFixDigest(), s.exclusionText(), s.dynamicGroupDigest()
		settings.Random = s.scope.SaveRandom()
	}
	if cuts := s.engine.Cuts(); !reflect.DeepEqual(cuts, s.engine.Grid().EvenCuts()) || len(fix.Having[*fix.Balance](s.activeFixes())) > 0 {
		settings.Cuts = cuts
	}
	for _, f := range s.fixes {
		if saver, ok := f.Fix.(fix.Saver); ok {
			state, err := saver.Save()
			if err != nil {
				return err
			}
			if state != nil {
				settings.Fixes = append(settings.Fixes, restart.FixState{ID: f.id, Style: f.style, State: state})
			}
		}
	}
	return restart.Write(s.system, path, settings)
}

func periodicRestart(s *Session, a *args) {
	p := &output.Periodic{Scope: s.scope}
	if name, ok := strings.CutPrefix(a.peek(), "v_"); ok && name != "" {
		p.Interval.Variable = a.word()[2:]
	} else if p.Interval.Steps = a.step(); p.Interval.Steps == 0 {
		s.periodic = [2]*output.Periodic{}
		return
	}
	paths := []string{restartPath(a)}
	if len(a.words)%2 == 1 {
		paths = append(paths, restartPath(a))
	} else if !strings.Contains(paths[0], "*") {
		paths[0] += ".*"
	}
	restartKeywords(a)
	p.Save = func() error {
		defer slices.Reverse(paths)
		return s.writeRestartNow(s.withStep(paths[0]), s.stepping)
	}
	s.periodic[len(paths)-1], s.periodicPaths[len(paths)-1] = p, paths
}

// checkpoints are the restart files that a run writes.
func (s *Session) checkpoints() (all []output.Checkpoint) {
	s.stepping = false
	for _, p := range s.periodic {
		if p != nil {
			all = append(all, p)
		}
	}
	return append(all, lastCheckpoint{s})
}

// latestFile puts the largest step for which there is a file in place of a star.
func (s *Session) latestFile(path string) string {
	folder, name := filepath.Split(path)
	before, after, starred := strings.Cut(name, "*")
	if !starred {
		return path
	}
	latest := int64(-1)
	s.onRoot(func() error {
		names, err := s.options.Disk.Names(filepath.Clean(folder))
		for _, entry := range names {
			step, parseErr := strconv.ParseInt(strings.TrimSuffix(strings.TrimPrefix(entry, before), after), 10, 64)
			if parseErr == nil && entry == fmt.Sprint(before, step, after) {
				latest = max(latest, step)
			}
		}
		return err
	})
	if latest = s.comm.Largest(latest); latest < 0 {
		refuse("no file matches %s", path)
	}
	return fmt.Sprint(folder, before, latest, after)
}

func readRestart(s *Session, a *args) {
	path := s.latestFile(restartPath(a))
	if a.more() {
		a.choice("remap", "noremap")
	}
	a.end()
	s.log.Printf("Reading restart file ...\n")
	file := must(restart.Open(s.comm, s.options.Disk, path))
	defer file.Close()
	setsForces := regexp.MustCompile(`^((pair|bond|angle|dihedral|improper)_(style|coeff)|pair_modify|special_bonds|dielectric)$`)
	if len(file.TypeMass) > mostTypes || slices.ContainsFunc(file.ForceField, func(words []string) bool { return len(words) == 0 || !setsForces.MatchString(words[0]) }) {
		refuse("%s is malformed: it has too many types, or a command that does not belong to a force field", path)
	}
	if file.Units != s.units.Name { // the same units leave the skin as it is
		check(s.execute([]string{"units", file.Units}))
	}
	s.replay([][]string{{"dimension", fmt.Sprint(file.Dimension)}, append([]string{"boundary"}, file.Boundary[:]...), append([]string{"atom_style"}, file.AtomStyle...)})
	if grid, err := domain.ChooseGrid(file.Grid, s.comm.Size(), new(file.Cell())); err == nil && s.processors == (domain.Grid{}) {
		s.processors = grid // the same sums in the same order, though the box may suggest another grid by now
	}
	s.makeBox(file.Cell(), len(file.TypeMass))
	s.loaded = &loadedRestart{Settings: file.Settings, fields: must(file.Load(s.system))}
	if s.settings.GhostCutoff = max(s.settings.GhostCutoff, file.GhostCutoff); file.Forces != "" {
		s.loaded.forces = restart.KeepForces(s.system)
	}
	s.replay(file.ForceField)
	s.loaded.setting = s.forceSetting()
	s.log.Printf("  %d atoms\n", file.Count)
}

func (s *Session) replay(commands [][]string) {
	for _, words := range commands {
		check(s.execute(words))
	}
}
