package command

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// when says where in a script a command may stand.
type when int

const (
	anyTime when = iota
	beforeBox
	afterBox
	waitsForBox // LAMMPS takes it before the box, and we carry it out once there is one
)

// command is a command with its manual. In the help, "no effect" marks a keyword that tunes
// something lmp-go does not have, and that cannot change a result.
type command struct {
	syntax string // starts with the name
	when   when
	run    func(s *Session, a *args)
	help   string
}

func (c command) name() string { return strings.Fields(c.syntax)[0] }

func commands() []command {
	all := slices.Concat(languageCommands(), settingCommands(), acceleratorCommands(), geometryCommands(), creationCommands(),
		dataCommands(), labelCommands(), groupCommands(), setCommands(), velocityCommands(), pairCommands(), fixCommands(), computeCommands(),
		thermoCommands(), dumpCommands(), runCommands(), balanceCommands(), restartCommands(), minimizeCommands(), molecularCommands())
	slices.SortFunc(all, func(a, b command) int { return cmp.Compare(a.name(), b.name()) })
	return all
}

// Names lists the commands.
func Names() (names []string) {
	for _, c := range commands() {
		names = append(names, c.name())
	}
	return names
}

// execute runs one command.
func (s *Session) execute(words []string) (err error) {
	c, ok := s.commands[words[0]]
	switch {
	case !ok:
		return unknownCommand(words[0])
	case c.when == beforeBox && s.system != nil:
		return fmt.Errorf("%s must come before the box is defined", words[0])
	case c.when == waitsForBox && s.system == nil:
		s.postponed = append(s.postponed, words)
		return nil
	case c.when == afterBox && s.system == nil:
		return fmt.Errorf("%s needs a box; define it first with create_box or read_data", words[0])
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			err = fmt.Errorf("%s: %w", words[0], withNearest(asLacked(words[0], r.error), "'"+c.syntax+"'"+c.help))
		default:
			panic(r)
		}
	}()
	a := &args{words: words[1:], syntax: c.syntax}
	c.run(s, a)
	a.end()
	for _, device := range s.devices {
		check(device.Err())
	}
	check(s.log.Err())
	for s.system != nil && len(s.postponed) > 0 {
		waiting := s.postponed
		s.postponed = nil
		for _, words := range waiting {
			if err := s.execute(words); err != nil {
				refuse("%q, which waited for the box: %w", strings.Join(words, " "), err)
			}
		}
	}
	return nil
}
