// Package command carries out the commands of a script, one family to a file.
package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"syscall"
	"time"

	"github.com/lmp-go/lmp-go/geom"
	"github.com/lmp-go/lmp-go/gpuaccel"
	"github.com/lmp-go/lmp-go/internal/backend"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/domain"
	"github.com/lmp-go/lmp-go/internal/engine"
	"github.com/lmp-go/lmp-go/internal/files"
	"github.com/lmp-go/lmp-go/internal/lattice"
	"github.com/lmp-go/lmp-go/internal/minimize"
	"github.com/lmp-go/lmp-go/internal/output"
	"github.com/lmp-go/lmp-go/internal/pairing"
	"github.com/lmp-go/lmp-go/internal/quantity"
	"github.com/lmp-go/lmp-go/internal/region"
	"github.com/lmp-go/lmp-go/internal/report"
	"github.com/lmp-go/lmp-go/internal/script"
	"github.com/lmp-go/lmp-go/internal/system"
	"github.com/lmp-go/lmp-go/internal/team"
	"github.com/lmp-go/lmp-go/internal/topology"
	"github.com/lmp-go/lmp-go/internal/units"
	"github.com/lmp-go/lmp-go/mpi"
	"github.com/lmp-go/lmp-go/neighbor"
	"github.com/lmp-go/lmp-go/pair"
)

// Options are what the command line says.
type Options struct {
	Disk       files.Disk
	Device     backend.Request
	Variables  [][]string // each a name and its values
	Preamble   [][]string // commands that flags stand for; they run again after clear
	Echo       string
	TimingJSON string
	Report     string
	Script     string                // its name, for the report
	Signal     func() syscall.Signal // the one that this rank has had, or zero; it may be nil
}

// Session is one script's state, on one rank. Every rank runs the same commands.
type Session struct {
	comm         *mpi.Comm
	log          *output.Log
	options      Options
	commands     map[string]command
	interpreter  script.Interpreter
	echo         string
	timing       report.TimingFile
	interruption *Interruption    // once the ranks have agreed on a signal
	runInstead   func(system.Run) // nil unless the script is only checked
	page         report.Page
	adviceState
	simulation
}

// simulation is what the clear command forgets.
type simulation struct {
	request   backend.Request
	devices   []*gpuaccel.Device // the first holds the particles
	members   team.Members
	hostLists bool

	units     units.System
	dimension int
	faces     [3][2]geom.Face
	atomStyle
	processors domain.Grid
	lattice    lattice.Lattice
	regions    map[string]namedRegion
	postponed  [][]string // commands that wait for the box

	system        *system.System // nil until there is a box
	engine        *engine.Engine // nil until it is needed
	settings      engine.Settings
	pair          *pairing.Choice // nil without a pair style
	dielectric    float64
	special       pair.Special
	links         topology.Forces
	excluded      exclusions
	fixes         []namedFix
	scope         *quantity.Scope
	computeGroups map[string]system.Group
	fixComputes   map[string][]string // the computes that each fix made

	thermo      *output.Thermo
	thermoEvery output.Interval
	dumps       []*output.Dump

	unfinished int // runs that have failed midway, and left the particles between two steps
	minimizer  minimize.Settings
	deadline   time.Time // of timer timeout
	timedOut   bool      // runs are skipped until the next timer timeout

	buildState
	restartState
}

type namedRegion struct {
	region.Region
	definition string // equal only for equal regions
}

// Quit is the error with which the quit command ends a script.
type Quit struct{ Status int }

func (q Quit) Error() string { return fmt.Sprintf("quit with status %d", q.Status) }

// NewSession returns a session that Close must end.
func NewSession(comm *mpi.Comm, log *output.Log, options Options) (*Session, error) {
	s := &Session{comm: comm, log: log, options: options, commands: map[string]command{}, echo: cmp.Or(options.Echo, "log")}
	log.Disk = options.Disk
	for _, c := range commands() {
		s.commands[c.name()] = c
	}
	s.interpreter = script.Interpreter{
		Open:    func(path string) (io.ReadCloser, error) { return s.options.Disk.Open(comm, path) },
		Execute: s.executeUnlessInterrupted,
		Echo: func(line string) {
			log.Send(line+"\n", s.echo == "screen" || s.echo == "both", s.echo == "log" || s.echo == "both")
		},
	}
	for _, words := range options.Variables {
		if err := s.interpreter.Variables.Define(words[0], "index", words[1:]); err != nil {
			return nil, fmt.Errorf("-var: %w", err)
		}
	}
	// A name that cannot be written should not wait for the end of a long job.
	s.page.Script = cmp.Or(options.Script, "standard input")
	if err := comm.Agree(s.WriteReport(errors.New("it is still running, or was killed"))); err != nil {
		return nil, err
	}
	return s, s.reset()
}

func (s *Session) reset() error {
	periodic := [2]geom.Face{geom.Periodic, geom.Periodic}
	s.simulation = simulation{
		request: s.options.Device, members: team.Members{Split: 1}, dimension: 3, faces: [3][2]geom.Face{periodic, periodic, periodic},
		atomStyle: atomStyle{styleWords: []string{"atomic"}}, dielectric: 1, minimizer: minimize.Defaults(),
		fixComputes: map[string][]string{}, lattice: lattice.None(1), regions: map[string]namedRegion{}, thermo: output.NewThermo("one", nil),
		settings: engine.Settings{Timing: "normal", Schedule: neighbor.Schedule{Every: 1, Check: true}},
		scope: &quantity.Scope{Disk: s.options.Disk, Clock: &system.Clock{}, Variables: &s.interpreter.Variables, Computes: map[string]compute.Compute{},
			Fixes: s.findFix, Absorbed: s.absorbedEnergy, TimeLeft: s.timeLeft,
			Spacing: func() geom.Vec3 { return s.lattice.Spacing }, Thermo: quantity.DefaultThermoChoices()},
	}
	s.interpreter.Variables.Names, s.scope.Session = s.scope, formulaView{s}
	s.setUnits(units.LJ())
	for _, words := range s.options.Preamble {
		if err := s.execute(words); err != nil {
			return fmt.Errorf("on the command line: %w", err)
		}
	}
	return nil
}

// RunFile runs a script.
func (s *Session) RunFile(path string) error { return s.conclude(s.interpreter.RunFile(path)) }

// Run runs the commands that rank 0 reads from input.
func (s *Session) Run(name string, input io.Reader) error {
	var gaveUp error
	err := s.interpreter.Run(name, files.Share(s.comm, input, func() error {
		gaveUp = s.interrupted()
		return gaveUp
	}))
	return s.conclude(cmp.Or(gaveUp, err)) // half a line may have failed meanwhile
}

// CloseFiles completes the dumps. It is not collective.
func (s *Session) CloseFiles() (err error) {
	for _, d := range s.dumps {
		err = errors.Join(err, d.Close())
	}
	s.dumps = nil
	return err
}

// Close also frees the devices.
func (s *Session) Close() error {
	err := s.CloseFiles()
	for _, f := range s.fixes {
		release(f.Fix)
	}
	for _, device := range s.devices {
		_ = device.Wait() // one may still be copying from another
	}
	for _, device := range s.devices {
		device.Close()
	}
	s.fixes, s.devices, s.system = nil, nil, nil
	return err
}

// onRoot does something on rank 0, and refuses on every rank if it fails.
func (s *Session) onRoot(action func() error) {
	var err error
	if s.comm.Rank() == 0 {
		err = action()
	}
	check(s.comm.Agree(err))
}

// record completes the timing file after every run, so that a job that is cut short leaves one.
func (s *Session) record(r *report.Run) {
	if s.page.AddRun(r); s.options.TimingJSON == "" {
		return
	}
	s.onRoot(func() error { return s.timing.Add(s.options.TimingJSON, r) })
}
